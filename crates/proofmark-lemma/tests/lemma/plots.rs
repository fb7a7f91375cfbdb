use proofmark_lemma::{Arrow, Drawing, HeatMap, Lemma, Plot, Run, number, simplex};

fn plot() -> Plot {
    Plot::new("Caption.", "x", "y")
}

fn svg(drawing: impl Into<Drawing>) -> String {
    drawing.into().render().unwrap().svg
}

fn refusal(drawing: impl Into<Drawing>) -> String {
    drawing.into().render().unwrap_err().to_string()
}

/// The points of each line of data.
fn lines(svg: &str) -> Vec<Vec<(f64, f64)>> {
    let coloured = svg.split("<polyline").skip(1).filter(|tag| tag.split('>').next().unwrap().contains("stroke=\"#"));
    let pair = |text: &str| text.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
    let points = |tag: &str| tag.split("points=\"").nth(1).unwrap().split(['"', ' ']).map_while(pair).collect();
    coloured.map(points).collect()
}

#[test]
fn a_line_leaves_the_frame_at_its_true_slope() {
    let drawn = lines(&svg(plot().y_range(0.0, 2.0).line("", [(0.0, 0.0), (1.0, 1.0), (2.0, 50.0)])));
    let [a, b, c] = drawn[0][..] else { panic!("{drawn:?}") };
    let steeper = ((c.1 - b.1) / (c.0 - b.0)) / ((b.1 - a.1) / (b.0 - a.0));
    assert!((steeper - 49.0).abs() < 2.0, "{steeper}");
}

#[test]
fn a_zero_on_a_log_axis_is_drawn_and_explained() {
    let figure = Drawing::from(plot().log_y().line("", [(0.0, 1.0), (1.0, 1e-6), (2.0, 0.0)])).render().unwrap();
    let drawn = &lines(&figure.svg)[0];
    assert!(drawn.len() == 3 && drawn[1].1 < drawn[2].1, "{drawn:?}");
    assert!(figure.svg.contains(">10⁻⁶<") && figure.caption.contains("values of 0"));
}

#[test]
fn a_short_log_axis_has_ticks_in_each_decade() {
    let svg = svg(plot().log_y().line("", [(10.0, 0.014), (20.0, 3.4)]));
    assert!([">0.02<", ">0.2<", ">2<"].iter().all(|tick| svg.contains(tick)) && !svg.contains(">1.5<"));
}

#[test]
fn a_constant_series_lies_in_the_middle_of_a_labelled_axis() {
    for plot in [plot(), plot().log_y()] {
        let svg = svg(plot.line("", [(0.0, 3.0), (1.0, 3.0), (2.0, 3.0)]));
        assert!(lines(&svg)[0].iter().all(|(_, y)| (800.0..900.0).contains(y)), "{:?}", lines(&svg));
        assert!(svg.matches("text-anchor=\"end\"").count() >= 3);
    }
}

#[test]
fn a_line_breaks_where_it_has_no_value() {
    let values = [0.0, 1.0, f64::NAN, 1.0, 2.0, f64::INFINITY];
    assert_eq!(lines(&svg(plot().line("", (0..).map(f64::from).zip(values)))).len(), 2);
}

#[test]
fn a_long_series_is_thinned_and_keeps_its_spike() {
    let spike = |n: i32| (f64::from(n), f64::from(n == 123_456));
    let drawn = lines(&svg(plot().line("", (0..1_000_000).map(spike)))).remove(0);
    assert!(drawn.len() < 1200 && drawn.iter().any(|(_, y)| *y < 300.0), "{}", drawn.len());
    assert!(svg(plot().scatter("", (0..1_000_000).map(spike))).matches("<circle").count() < 300);
}

#[test]
fn text_stays_text_and_takes_the_colour_of_the_page() {
    let text = "<script>\"a\" & b</script>\n";
    let map = HeatMap::new("", text, text, vec![vec![1.0]]).text(0, 0, "<b>");
    let triangle = Plot::simplex("", [text; 3]).scatter(text, [simplex([0.2, 0.3, 0.5])]).note((0.5, 0.5), text);
    for svg in [svg(Plot::new("", text, text).line(text, [(0.0, 0.0), (1.0, 1.0)])), svg(map), svg(triangle)] {
        assert!(svg.contains("&lt;script") && svg.contains("currentColor"));
        assert!(!["<script", "<b>", " & ", "\n", "#000000"].iter().any(|bad| svg.contains(bad)), "{svg}");
    }
}

#[test]
fn a_figure_that_cannot_be_read_is_refused() {
    let point = [(1.0, 1.0)];
    assert!(refusal(plot().line("", [(f64::NAN, 0.0)])).contains("no point"));
    assert!(refusal(Plot::new("", "x", "").line("", point)).contains("label"));
    assert!(refusal(plot().log_y().y_range(0.0, 1.0).line("", point)).contains("cannot run from 0 to 1"));
    assert!(refusal(HeatMap::new("", "x", "y", vec![vec![1.0], vec![]])).contains("one length"));
    assert!(refusal(HeatMap::new("", "x", "y", vec![vec![1.0]]).arrow(1, 0, Arrow::Up)).contains("outside"));
}

#[test]
fn a_slider_starts_at_its_default_and_stays_in_its_range() {
    let figure = |run: &Run| Ok(Plot::new(run.slider("n")?.to_string(), "x", "y").line("", [(0.0, 0.0)]));
    let lemma = Lemma::new("test").figure("f", figure).slider("n", "n", 1.0..=9.0, 1.0, 4.0);
    let caption = |positions: &[f64]| lemma.draw("f", &Run::new([], 1), positions).unwrap().caption;
    assert_eq!([caption(&[]), caption(&[7.0]), caption(&[99.0]), caption(&[f64::NAN])], ["4", "7", "9", "1"]);
}

#[test]
fn numbers_are_short() {
    let shown = [0.0, 0.1 + 0.2, -1234.5, 1e6, 2.5e-7].map(|value| number(value, 3));
    assert_eq!(shown, ["0", "0.3", "−1230", "10⁶", "2.5×10⁻⁷"]);
}
