// Redraws a figure when one of its sliders moves, with the lemma crate's own code.
"use strict";

proofmarkPage.whenReady("sliders", () => {
  for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form.pm-sliders"))) {
    /** @type {(selector: string) => HTMLElement} */
    const part = (selector) => /** @type {HTMLElement} */ (form.closest("figure")?.querySelector(selector));
    const [drawing, caption, status] = [part(".pm-drawing"), part("figcaption"), part("[role=status]")];
    const still = { svg: drawing.innerHTML, caption: caption.innerHTML };
    const sliders = [...form.querySelectorAll("input")];
    let moved = false;

    /** @param {{svg: string, caption: string}} figure */
    function show(figure) {
      drawing.innerHTML = figure.svg;
      caption.innerHTML = figure.caption;
    }

    form.addEventListener("input", async () => {
      moved = true;
      for (const [index, output] of form.querySelectorAll("output").entries()) output.value = sliders[index].value;
      status.textContent = "Simulating…";
      const values = sliders.map((slider) => slider.valueAsNumber);
      const reply = await proofmarkEngine.ask(form, {
        ask: "draw",
        figure: form.dataset.figure,
        values,
        page: proofmarkEngine.page,
      });
      if (!reply || !moved) return;
      if (!reply.error) show(reply);
      if (sliders.every((slider, index) => slider.valueAsNumber === values[index]))
        status.textContent = reply.error ?? "";
    });
    form.addEventListener("reset", () => {
      moved = false;
      status.textContent = "";
      show(still);
    });
    form.hidden = false;
  }
});
