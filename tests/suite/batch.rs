//! Several configurations in one call.

use crate::support::Scratch;

fn submission(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}")
}

#[test]
fn each_submission_is_checked_in_its_own_folder() {
    let config = "target = Main\nsourcepath = .";
    let scratch = Scratch::with(&[
        ("Main.java", &submission("")),
        ("handins/ann/check.jpf", config),
        ("handins/ann/Main.java", &submission("")),
        ("handins/bo & co/check.jpf", config),
        ("handins/bo & co/Main.java", &submission(r#"assert false : "<b>\u001b";"#)),
        ("handins/cy/check.jpf", config),
        ("handins/di/check.jpf", "@broken"),
    ]);
    let run = scratch.interleaf(&["handins", "--junit-xml", "out.xml"]);
    run.has_status(1).says("4 checked: 1 verified, 1 violation, 2 bad input").never_says("\u{1b}");
    let xml = scratch.read("out.xml");
    assert!(xml.contains(r#"tests="4" failures="1" errors="2""#), "{xml}");
    assert!(xml.contains("bo &amp; co") && xml.contains(r"&lt;b&gt;\u001b") && !xml.contains("<b>"), "{xml}");

    scratch.interleaf(&["handins/ann"]).has_status(0).says("1 checked: 1 verified");
    scratch.interleaf(&["handins/ann/check.jpf", "handins/cy/check.jpf"]).has_status(2);
    scratch.interleaf(&["--html", "page.html", "handins"]).has_status(2).says("use --junit-xml");
}
