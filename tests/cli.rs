//! The headless commands, as a user or a script runs them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_lightcone");
const GLIDER: &str = "bo$2bo$3o!";

fn command(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug, PartialEq)]
struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command, input: &str) -> Finished {
    let mut child = command.spawn().unwrap();
    // A command that is refused may end without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    Finished {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The standard output of a command that must succeed with no warning.
fn succeed(arguments: &str, input: &str) -> String {
    let outcome = finish(&mut command(arguments), input);
    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.status, 0);
    outcome.stdout
}

#[test]
fn run_prints_the_promised_json() {
    let line = r#"{"generation":"4","population":"5","rule":"B3/S23","bounds":{"x":"1","y":"1","width":"3","height":"3"}}"#;
    assert_eq!(succeed("run - --generations 4 --json", GLIDER).trim_end(), line);
    let line = r#"{"generation":"8","population":"0","rule":"B3/S23","bounds":null}"#;
    assert_eq!(succeed("run - --generations 1 --json", "#CXRLE Gen=7\no!").trim_end(), line);
}

#[test]
fn run_prints_text_by_default() {
    assert!(succeed("run - --generations 2", "4o!").starts_with("generation 2, population 6, rule B3/S23"));
}

#[test]
fn a_given_rule_replaces_even_one_that_cannot_be_read() {
    let out = succeed("run - --generations 1 --rule b2/s", "x = 2, y = 1, rule = Unheard\n2o!");
    assert!(out.contains("population 4, rule B2/S"));
}

#[test]
fn the_last_step_is_cut_short() {
    let out = succeed("run - --generations 10 --step 4 --threads 2 --memory 8M", GLIDER);
    let generations: Vec<&str> = out.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(generations, ["generation 4", "generation 8", "generation 10"]);
}

#[test]
fn a_glider_saved_at_the_edge_of_space_reopens() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| finish(command(arguments).current_dir(&folder), GLIDER);
    let saved = run("run - --generations 2^9999 --output far.mc.gz --json").stdout;
    assert!(saved.contains(r#""population":"5""#));
    assert_eq!(run("run far.mc.gz --json"), Finished { status: 0, stdout: saved, stderr: String::new() });
    let notes = run("run far.mc.gz --output far.cells").stderr;
    assert!(notes.contains("does not keep the position or the generation"));
}

#[test]
fn refusals_give_1_and_wrong_usage_gives_2() {
    for (arguments, input, status, message) in [
        ("run -", "x = 1, y = 1\no\n?", 1, "line 3"),
        ("run no-such-\x1b[31m-file", "", 1, "no-such-"),
        ("run - --rule B4/S34L", GLIDER, 1, "triangular"),
        ("run - --generations 2^10001", GLIDER, 1, "2^10000"),
        ("run - --output x.txt", GLIDER, 1, ".rle"),
        ("render - --output x.bmp", GLIDER, 1, ".gif"),
        ("run - --generations so\x1bon", GLIDER, 2, "not a count"),
        ("run - --step 0", GLIDER, 2, "at least 1"),
        ("run - --memory 12", GLIDER, 2, "512M"),
        ("run", "", 2, "<FILE>"),
    ] {
        let outcome = finish(&mut command(arguments), input);
        assert_eq!(outcome.status, status, "{arguments}: {outcome:?}");
        assert_eq!(outcome.stdout, "", "{arguments}");
        assert!(outcome.stderr.contains(message), "{arguments}: {outcome:?}");
        assert!(!outcome.stderr.contains('\x1b'), "{arguments}: {outcome:?}");
    }
}

#[test]
fn an_unknown_kernel_is_refused() {
    let outcome = finish(command("run -").env("LIGHTCONE_KERNEL", "abacus"), GLIDER);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("portable"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = command("run patterns/glider.rle --generations 1e18 --step 1").spawn().unwrap();
    let mut pipe = BufReader::new(child.stdout.take().unwrap());
    let mut first_line = String::new();
    pipe.read_line(&mut first_line).unwrap();
    assert!(first_line.starts_with("generation 1,"));
    drop(pipe);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(output.stderr.is_empty());
}

#[test]
fn identify_prints_the_promised_json() {
    let line =
        r#"{"kind":"spaceship","period":"4","dx":"1","dy":"1","growth":null,"since":"0","checked":null,"#;
    assert!(succeed("identify - --json", GLIDER).starts_with(line));
    assert!(succeed("identify -", GLIDER).contains("c/4 diagonal"));
    assert!(succeed("identify patterns/r-pentomino.rle --max-generations 1000", "").starts_with("Unknown"));
}

#[test]
fn render_needs_no_display() {
    let folder = tempfile::tempdir().unwrap();
    let mut render = command("render - --output a.png --size 64x48 --view -2,-2,8,6 --no-grid --theme light");
    assert_eq!(finish(render.current_dir(&folder).env_remove("DISPLAY"), GLIDER).status, 0);
    let picture = image::open(folder.path().join("a.png")).unwrap().into_luma8();
    assert_eq!(picture.dimensions(), (64, 48));
    // Five cells, each 7 pixels wide.
    let dark_pixels = picture.pixels().filter(|pixel| pixel.0[0] < 128).count();
    assert_eq!(dark_pixels, 5 * 7 * 7);
}

#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
fn with_no_display_the_window_points_to_run() {
    let outcome = finish(
        command("-").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET"),
        GLIDER,
    );
    assert_eq!(outcome.status, 1, "{outcome:?}");
    assert!(outcome.stderr.contains("DISPLAY"), "{outcome:?}");
    assert!(outcome.stderr.contains("lightcone run"), "{outcome:?}");
}

#[cfg(unix)]
mod signals {
    use std::fs;
    use std::io::IsTerminal;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::Arc;
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use tempfile::TempDir;

    use super::PROGRAM;

    /// Only a test that is going to fail waits this long.
    const PATIENCE: Duration = Duration::from_secs(120);
    const POLL_INTERVAL: Duration = Duration::from_millis(2);

    /// A command's arguments, and what is in the file named `pattern` that it reads.
    struct Task {
        arguments: &'static str,
        pattern: String,
    }

    /// Each starts writing at once, and goes on for far longer than a test takes.
    fn long_tasks() -> [Task; 2] {
        [
            Task { arguments: "render pattern --output out.gif --frames 10000", pattern: "3o!".into() },
            Task { arguments: "run pattern --output out.rle.gz", pattern: solid_square() },
        ]
    }

    /// A macrocell file of a few lines, for a solid square that is 2^28 cells wide.
    fn solid_square() -> String {
        let mut text = format!("[M2]\n{}\n", "********$".repeat(8));
        for (child, level) in (1..).zip(4..=28) {
            text += &format!("{level} {child} {child} {child} {child}\n");
        }
        text
    }

    /// A command that is writing a file, in a folder of its own.
    struct Job {
        child: Child,
        folder: TempDir,
    }

    impl Job {
        /// Returns once the command has written part of its file.
        fn start(mut command: Command, task: &Task) -> Self {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("pattern"), &task.pattern).unwrap();
            command.args(task.arguments.split(' ')).current_dir(&folder);
            let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
            let mut job = Self { child, folder };
            // The empty draft that only tries out the destination does not count.
            job.wait_for_draft_beyond(0);
            job
        }

        fn file_names(&self) -> Vec<String> {
            let entries = fs::read_dir(&self.folder).unwrap();
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
        }

        fn draft_bytes(&self) -> Option<u64> {
            let name = self.file_names().into_iter().find(|name| name.starts_with(".lightcone-"))?;
            Some(fs::metadata(self.folder.path().join(name)).ok()?.len())
        }

        fn wait_for_draft_beyond(&mut self, bytes: u64) {
            wait_for("the draft to grow", || {
                assert_eq!(self.child.try_wait().unwrap(), None, "the command has ended");
                self.draft_bytes().filter(|now| *now > bytes)
            });
        }

        fn send(&self, signal: i32) {
            // The shell's own `kill` is there even on a system that has no such program.
            let kill = format!("kill -{signal} {}", self.child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }

        fn assert_ends_tidily_by(&mut self, signal: i32) {
            let status = wait_for("the command to end", || self.child.try_wait().unwrap());
            assert_eq!(status.signal(), Some(signal), "{status}");
            assert_eq!(self.file_names(), ["pattern"]);
        }
    }

    /// A test that fails must not leave its command writing.
    impl Drop for Job {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(value) = poll() {
                return value;
            }
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Commands inherit ignored signals, and the tests may themselves run under `nohup` or in the background.
    /// A signal that has a handler is not inherited, so this gives each one that does what the default does.
    fn stop_ignoring_signals() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        }
    }

    #[test]
    fn a_signal_ends_a_command_and_leaves_no_draft() {
        stop_ignoring_signals();
        // Elsewhere than on Linux, a command whose errors do not go to a terminal assumes `nohup`.
        let heeds_hangup = cfg!(target_os = "linux") || std::io::stderr().is_terminal();
        for task in long_tasks() {
            for signal in [SIGINT, SIGTERM, SIGHUP] {
                if signal == SIGHUP && !heeds_hangup {
                    continue;
                }
                let mut job = Job::start(Command::new(PROGRAM), &task);
                job.send(signal);
                job.assert_ends_tidily_by(signal);
            }
        }
    }

    #[test]
    fn under_nohup_a_hangup_is_ignored() {
        stop_ignoring_signals();
        for task in long_tasks() {
            let mut nohup = Command::new("nohup");
            nohup.arg(PROGRAM);
            let mut job = Job::start(nohup, &task);
            job.send(SIGHUP);
            let written = job.draft_bytes().expect("the draft is still there");
            job.wait_for_draft_beyond(written);
            // Had the hangup been heeded, however slowly, the command would end by that and not by this.
            job.send(SIGTERM);
            job.assert_ends_tidily_by(SIGTERM);
        }
    }
}

#[test]
fn what_fits_under_the_cap_is_saved_and_opens_again_under_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row =
        || (0..3200).map(|_| if random.bool() { 'o' } else { 'b' }).chain(['$', '\n']).collect::<String>();
    let soup = (0..3200).map(|_| row()).collect::<String>() + "!";
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, input: &str| {
        let outcome = finish(command(arguments).current_dir(&folder), input);
        assert_eq!(outcome.status, 0, "{arguments}: {}", outcome.stderr);
    };
    run("run - --memory 2M --output first.rle", &soup);
    run("run first.rle --memory 2M --output soup.mc", "");
    run("run soup.mc --memory 4M --output second.rle", "");
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    assert!(read("first.rle") == read("second.rle"));
}

#[test]
fn census_and_search_print_the_promised_json() {
    let census = succeed("census - --json", "2ob2o$2ob2o!");
    assert!(
        census.starts_with(r#"{"objects":[{"apgcode":"xs4_33","name":"block","description":"still life of 4 cells","count":"2"}]"#),
        "{census}"
    );
    let json = |text: String| serde_json::from_str::<serde_json::Value>(&text).unwrap();
    let search = json(succeed("search --soups 1e2 --seed 5 --symmetry D2_+1 --json", ""));
    let rarest = search["objects"].as_array().unwrap().last().unwrap();
    let again = succeed(
        &format!("search --soups 1 --seed {} --symmetry D2_+1", rarest["seed"].as_str().unwrap()),
        "",
    );
    assert!(again.contains(rarest["apgcode"].as_str().unwrap()));
    assert_eq!(json(succeed("identify - --json", GLIDER))["apgcode"], "xq4_153");
    assert!(json(succeed("identify - --json", "o!"))["apgcode"].is_null());
}

/// A folder with some files, in which commands are run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = folder.0.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        folder
    }

    fn run(&self, arguments: &str) -> Finished {
        finish(command(arguments).current_dir(&self.0).env("XDG_DATA_HOME", self.0.path()), "")
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

const MARKED: &str = "x = 6, y = 5, rule = LifeHistory\n.C2B$2.AD$3AE$5.F$3B!\n";
const UNDER_MINE: &str = "x = 3, y = 1, rule = Mine\nABA!\n";
const MINE: &str =
    "@RULE Mine\n@TABLE\nn_states:3\n\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,2\n";

#[test]
fn saving_in_place_keeps_every_state() {
    let folder = Folder::with(&[("a.rle", MARKED)]);
    assert_eq!(folder.run("run a.rle --output a.rle").stderr, "");
    assert!(folder.read("a.rle").ends_with(MARKED));
}

#[test]
fn a_command_refuses_to_drop_anything_from_its_own_input() {
    let carried = format!("{UNDER_MINE}{MINE}");
    for (name, text, flags, loss) in [
        ("a.rle", MARKED, " --rule B3/S23", "its extra cell states"),
        ("a.rle", carried.as_str(), " --rule WireWorld", "its rule table"),
        ("a.rle", GLIDER, " --rule B3/S23:P2,2", "its cells outside the grid"),
        ("a.lif", "#Life 1.05\n#D A comment\n#P 0 0\n***\n", "", "the comments"),
    ] {
        let folder = Folder::with(&[(name, text), ("idle.py", "")]);
        for start in ["run", "script idle.py"] {
            let outcome = folder.run(&format!("{start} {name}{flags} --output ./{name}"));
            assert!(outcome.status == 1 && outcome.stderr.contains(&format!("lose {loss}")), "{outcome:?}");
            let mut redirected = command(&format!("{start} -{flags} --output {name}"));
            redirected.current_dir(&folder.0).stdin(std::fs::File::open(folder.0.path().join(name)).unwrap());
            assert_eq!(redirected.output().unwrap().status.code(), Some(1));
            assert_eq!(folder.read(name), text);
            assert_eq!(folder.run(&format!("{start} {name}{flags} --output other-{name}")).status, 0);
        }
    }
}

#[test]
fn whatever_is_saved_opens_again_under_its_rule() {
    // A table comes before a built-in rule of the same name, and may have more states.
    for (name, states) in [("Mine", "n_states:3"), ("WireWorld", "n_states:9")] {
        let table = MINE.replace("Mine", name).replace("n_states:3", states);
        let pattern = UNDER_MINE.replace("Mine", name).replace('B', if name == "Mine" { "B" } else { "H" });
        let rule_file = format!("beside/{name}.rule");
        let folder = Folder::with(&[
            ("carried.rle", &format!("{pattern}{table}")),
            ("beside/a.rle", &pattern),
            (&rule_file, &table),
            ("bare.rle", &pattern),
        ]);
        let expected = folder.run("run carried.rle --generations 3").stdout;
        for input in ["carried.rle", "beside/a.rle", "bare.rle --rules beside"] {
            for output in ["out.rle", "out.mc", "out.mc.gz"] {
                assert_eq!(folder.run(&format!("run {input} --output {output}")).stderr, "");
                assert_eq!(folder.run(&format!("run {output} --generations 3")).stdout, expected, "{input}");
            }
        }
        folder.run("run beside/a.rle --output beside/b.rle");
        assert!(!folder.read("beside/b.rle").contains("@TABLE"));
    }
}

#[test]
#[cfg(unix)]
fn a_save_through_a_link_to_nothing_makes_the_file_that_it_leads_to() {
    let folder = Folder::with(&[("a.rle", GLIDER), ("links/other", "")]);
    let link = folder.0.path().join("links/out.rle");
    std::os::unix::fs::symlink("../target.rle", &link).unwrap();
    assert_eq!(folder.run("run a.rle --output links/out.rle").status, 0);
    assert!(link.is_symlink() && folder.read("target.rle").contains(GLIDER));
}

#[test]
fn walls_act_on_what_is_identified_and_counted() {
    let glider_and = |walls: &str| format!("x = 0, y = 0, rule = LifeHistory\n.A$2.A$3A{walls}!");
    let check = |arguments: &str, text: &str, part: &str| {
        let output = succeed(arguments, text);
        assert!(output.contains(part), "{output}");
    };
    check("identify -", &glider_and(""), "c/4 diagonal spaceship");
    check("identify -", &glider_and("500$F"), "Apgcode: xq4_153");
    check("census -", &glider_and("500$F"), "1  glider");

    let near_corner = glider_and("3$4.5F$4.F$4.F$4.F");
    check("identify -", &near_corner, "nothing lives from generation 13");
    check("census -", &near_corner, "Nothing lives");
    // It takes 4,000 generations more to reach this one.
    let far_corner = glider_and("1003$1004.5F$1004.F$1004.F$1004.F");
    check("identify -", &far_corner, "nothing lives from generation 4,013");
    check("census -", &far_corner, "Nothing lives");

    // A wall kills the one cell of the block that is beside it, which is then born again.
    let held = "x = 0, y = 0, rule = LifeHistory\nF$.2A$.2A$9.2A$9.2A!";
    check("identify - --json", held, r#""kind":"oscillator","period":"2""#);
    check("identify - --json", held, r#""apgcode":null"#);
    check(
        "census - --json",
        held,
        r#""count":"1"},{"apgcode":null,"name":"unclassified","description":null,"count":"1"}],"settled":true"#,
    );
}

#[test]
fn a_history_oscillator_loops_with_its_marks() {
    let folder = Folder::with(&[("a.rle", "x = 0, y = 0, rule = LifeHistory\n3A!")]);
    assert_eq!(folder.run("render a.rle --loop --size 40x40 --output a.gif").status, 0);
}

#[test]
fn solve_writes_a_parent_that_runs_to_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("parent.rle");
    let out = out.to_str().unwrap();
    let file = "#CXRLE Pos=-1000000,7 Gen=9\nx = 3, y = 3, rule = B36/S23\n3o$obo$obo!";
    let line = succeed(&format!("solve parent - --generations 2 --output {out} --json"), file);
    assert!(line.starts_with(r#"{"outcome":"found""#), "{line}");
    let rle = |arguments: &str, input| finish(&mut command(arguments), input).stdout;
    assert_eq!(rle(&format!("run {out} --generations 2 --output -"), ""), rle("run - --output -", file));
}

#[test]
fn solve_tells_its_three_outcomes_apart_and_writes_only_what_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.rle");
    for (arguments, outcome) in [
        ("repeat --area -2,-2,4,4 --period 3", "none"),
        ("repeat --area 0,0,12,12 --period 19 --seconds 0.05", "gave-up"),
        ("collide --gliders 2 --makes xs4_252", "none"),
        ("repeat --area -2,-2,5,5 --period 4 --shift -1,1 --rule B36/S23", "found"),
    ] {
        assert!(!out.exists());
        let line = succeed(&format!("solve {arguments} --json --output {}", out.display()), "");
        assert!(line.starts_with(&format!(r#"{{"outcome":"{outcome}""#)), "{arguments}: {line}");
    }
    let verdict = succeed(&format!("identify {} --json", out.display()), "");
    assert!(verdict.starts_with(r#"{"kind":"spaceship","period":"4","dx":"-1","dy":"1""#), "{verdict}");
}

#[test]
fn solve_keeps_the_marks_of_a_history_pattern() {
    let file = "x = 6, y = 2, rule = LifeHistory\nCA3.D$A!";
    let solved = finish(&mut command("solve repeat - --area 1,1,1,1"), file);
    assert!(solved.stdout.ends_with("rule = LifeHistory\nCA3.D$2A!\n"), "{solved:?}");
    assert_eq!(solved.stderr, "found: population 4\n");
}

#[test]
fn solve_adds_gliders_that_make_an_object_or_remove_one() {
    let after = |arguments: &str, input| {
        let start = finish(&mut command(arguments), input).stdout;
        succeed(
            "identify - --json",
            &finish(&mut command("run - --generations 2000 --output -"), &start).stdout,
        )
    };
    assert!(after("solve collide --gliders 3 --makes xq4_6frc", "").contains("xq4_6frc"));
    assert!(after("solve collide - --gliders 1 --makes nothing", "#CXRLE Pos=500,-90\n3o!").contains("dies"));
}

#[test]
fn solve_refuses_what_it_cannot_do() {
    for (arguments, status, cause) in [
        ("repeat --area 0,0,4,4 --rule B2/S/3", 1, "/2/3"),
        ("repeat --area 0,0,1000,1000", 1, "65536"),
        ("repeat --area 0,0,4,4 --period 1e30", 1, "256 generations"),
        ("repeat --area 0,0,4,4 --period 4 --shift 1,1 --rule B3/S23:T8,8", 1, "edges"),
        ("collide --gliders 2 --makes nothing --rule B2/S", 1, "the glider does not fly"),
        ("collide --gliders 2 --makes xs1_1", 1, "not a still life"),
        ("collide --gliders 9 --makes nothing", 1, "4 gliders"),
        ("collide --gliders 2 --makes block", 2, "xs4_33"),
        ("repeat --area 0,0,4", 2, "0,0,16,6"),
    ] {
        let refusal = finish(&mut command(&format!("solve {arguments}")), "");
        assert!(refusal.status == status && refusal.stderr.contains(cause), "{arguments}: {refusal:?}");
    }
}

#[test]
fn each_gives_a_line_for_every_pattern_even_one_that_fails() {
    let three = "#N Block\nx = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\nx = 3, y = 3\nbo$2bo$3o!\n";
    let field = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["apgcode"].to_string();
    let codes: Vec<String> = succeed("identify - --each --json", three).lines().map(field).collect();
    assert_eq!(codes, ["\"xs4_33\"", "\"xp2_7\"", "\"xq4_153\""]);

    let outcome = finish(&mut command("census - --each"), &three.replace("3o!\nx", "3%!\nx"));
    let lines: Vec<&str> = outcome.stdout.lines().collect();
    assert_eq!((outcome.status, lines.len()), (1, 3));
    assert!(lines[0].starts_with("Block: ") && lines[0].ends_with("1 × block"), "{lines:?}");
    assert!(
        lines[1].starts_with("Pattern 2: error: line 5") && lines[2].ends_with("1 × glider"),
        "{lines:?}"
    );
}

#[test]
fn a_link_is_taken_as_a_seed_as_a_file_and_as_input() {
    let link = "https://catagolue.hatsya.com/hashsoup/H4_%2B1/k_abc123/b36s23";
    let cells = |rle: String| rle[rle.find("x = ").unwrap()..].to_owned();
    let soup = cells(succeed("soup --seed k_abc123 --symmetry D4_+1 --rule B36/S23", ""));
    assert_eq!(cells(succeed(&format!("soup --seed {link}"), "")), soup);
    assert_eq!(cells(finish(&mut command(&format!("run {link} --output -")), "").stdout), soup);
    assert_eq!(cells(finish(&mut command("run - --output -"), link).stdout), soup);
    assert_eq!(finish(&mut command(&format!("soup --seed {link} --symmetry C1")), "").status, 1);
    assert_eq!(finish(&mut command("soup --seed https://example.org/?rle=o!"), "").status, 1);
}

#[test]
fn a_video_with_no_ffmpeg_says_so_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut render = command("render - --flight --output a.mp4");
    let outcome = finish(render.current_dir(&folder).env("PATH", folder.path()), GLIDER);
    assert!(outcome.status == 1 && outcome.stderr.contains("needs the program ffmpeg"), "{outcome:?}");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

/// A script stands in for `ffmpeg`, and writes its arguments and the size of its input as the video.
#[cfg(unix)]
#[test]
fn ffmpeg_gets_every_frame_and_none_of_the_users_text() {
    let folder = tempfile::tempdir().unwrap();
    let script = "#!/bin/sh\nfor last; do :; done\necho \"$@\" $(wc -c) >\"$last\"\n";
    // This process writes no program itself, since another test's child could keep that open and so busy.
    let mut install = Command::new("sh");
    install.args(["-c", "cat >ffmpeg && chmod +x ffmpeg"]).current_dir(&folder).stdin(Stdio::piped());
    assert_eq!(finish(&mut install, script).status, 0);

    let name = "-y;$(touch)concat:%d.mp4";
    let mut render = command(&format!("render - --flight --frames 5 --size 8x6 --output={name}"));
    render.current_dir(&folder).env("PATH", format!("{}:/usr/bin:/bin", folder.path().display()));
    let outcome = finish(&mut render, &format!("#C [[ LABEL 0 0 4 \"';touch\" ]]\n{GLIDER}"));
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let video = std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(video.ends_with(&format!("film.mp4 {}\n", 5 * 8 * 6 * 4)) && !video.contains("touch"), "{video}");
}
