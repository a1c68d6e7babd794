//! The headless commands, as a user or a script runs them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const GLIDER: &str = "bo$2bo$3o!";

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lightcone"));
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The status, standard output and standard error.
fn finish(command: &mut Command, input: &str) -> (i32, String, String) {
    let mut child = command.spawn().unwrap();
    // A command that is refused may end without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

fn succeed(arguments: &str, input: &str) -> String {
    let (status, out, error) = finish(&mut command(arguments), input);
    assert_eq!((status, error.as_str()), (0, ""));
    out
}

#[test]
fn run_prints_the_promised_json() {
    let line = r#"{"generation":"4","population":"5","rule":"B3/S23","bounds":{"x":"1","y":"1","width":"3","height":"3"}}"#;
    assert_eq!(succeed("run - --generations 4 --json", GLIDER).trim_end(), line);
    let line = r#"{"generation":"8","population":"0","rule":"B3/S23","bounds":null}"#;
    assert_eq!(succeed("run - --generations 1 --json", "#CXRLE Gen=7\no!").trim_end(), line);
    assert!(succeed("run - --generations 2", "4o!").starts_with("generation 2, population 6, rule B3/S23"));
    assert!(
        succeed("run - --generations 1 --rule b2/s", "x = 2, y = 1, rule = Unheard\n2o!")
            .contains("population 4, rule B2/S")
    );
}

#[test]
fn the_last_step_is_cut_short() {
    let out = succeed("run - --generations 10 --step 4 --threads 2 --memory 8M", GLIDER);
    assert_eq!(
        out.lines().map(|line| line.split([' ', ',']).nth(1).unwrap()).collect::<Vec<_>>(),
        ["4", "8", "10"]
    );
}

#[test]
fn a_glider_saved_at_the_edge_of_space_reopens() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| finish(command(arguments).current_dir(&folder), GLIDER);
    let (_, saved, _) = run("run - --generations 2^9999 --output far.mc.gz --json");
    assert!(saved.contains(r#""population":"5""#));
    assert_eq!(run("run far.mc.gz --json"), (0, saved, String::new()));
    assert!(
        run("run far.mc.gz --output far.cells").2.contains("does not keep the position or the generation")
    );
}

#[test]
fn refusals_give_1_and_wrong_usage_gives_2() {
    for (arguments, input, status, message) in [
        ("run -", "x = 1, y = 1\no\n?", 1, "line 3"),
        ("run no-such-\x1b[31m-file", "", 1, "no-such-"),
        ("run - --rule 345/3/6", GLIDER, 1, "Generations"),
        ("run - --generations 2^10001", GLIDER, 1, "2^10000"),
        ("run - --output x.txt", GLIDER, 1, ".rle"),
        ("render - --output x.png --frames 2", GLIDER, 1, ".gif"),
        ("run - --generations so\x1bon", GLIDER, 2, "not a count"),
        ("run - --step 0", GLIDER, 2, "at least 1"),
        ("run - --memory 12", GLIDER, 2, "512M"),
        ("run", "", 2, "<FILE>"),
    ] {
        let (code, out, error) = finish(&mut command(arguments), input);
        assert!(
            code == status && out.is_empty() && error.contains(message) && !error.contains('\x1b'),
            "{arguments}: {code} {error}"
        );
    }
    let (code, _, error) = finish(command("run -").env("LIGHTCONE_KERNEL", "abacus"), GLIDER);
    assert!(code == 1 && error.contains("portable"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = command("run patterns/glider.rle --generations 1e18 --step 1").spawn().unwrap();
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .starts_with("generation 1,")
    );
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn identify_prints_the_promised_json() {
    let line =
        r#"{"kind":"spaceship","period":"4","dx":"1","dy":"1","growth":null,"since":"0","checked":null}"#;
    assert_eq!(succeed("identify - --json", GLIDER).trim_end(), line);
    assert!(succeed("identify -", GLIDER).contains("c/4 diagonal"));
    assert!(succeed("identify patterns/r-pentomino.rle --max-generations 1000", "").starts_with("Unknown"));
}

#[test]
fn render_needs_no_display() {
    let folder = tempfile::tempdir().unwrap();
    let mut render = command("render - --output a.png --size 64x48 --view -2,-2,8,6 --no-grid --theme light");
    assert_eq!(finish(render.current_dir(&folder).env_remove("DISPLAY"), GLIDER).0, 0);
    let picture = image::open(folder.path().join("a.png")).unwrap().into_luma8();
    assert_eq!(
        (picture.dimensions(), picture.pixels().filter(|pixel| pixel.0[0] < 128).count()),
        ((64, 48), 5 * 7 * 7)
    );
}

#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
fn with_no_display_the_window_points_to_run() {
    let (code, _, error) = finish(
        command("-").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET"),
        GLIDER,
    );
    assert!(code == 1 && error.contains("DISPLAY") && error.contains("lightcone run"), "{error}");
}
