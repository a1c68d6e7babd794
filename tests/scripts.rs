//! Scripts in both languages, through `lightcone script`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

struct Folder(TempDir);

struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.to_string_lossy().into()
    }

    fn command(&self, script: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lightcone"));
        command
            .arg("script")
            .arg(script)
            .args(arguments)
            .env("XDG_DATA_HOME", self.0.path())
            .env("LIGHTCONE_GOLLY", "");
        command
    }

    fn run(&self, script: &str, arguments: &[&str]) -> Finished {
        let output = self.command(script, arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The last line of a script that must succeed.
    fn summary(&self, script: &str, arguments: &[&str]) -> Value {
        let outcome = self.run(script, &[arguments, &["--json"]].concat());
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
        serde_json::from_str(outcome.stdout.lines().last().unwrap()).unwrap()
    }

    /// Runs lines that are the same in both languages, but for the brackets of lists, which are written as `{}`.
    /// `same(a, b)` fails unless its arguments are equal.
    fn run_in_both(&self, lines: &str, arguments: &[&str]) -> [Finished; 2] {
        let lua = "local g = golly(); local function text(v) return type(v) == 'table' and table.concat(v, ',') or v end \
                   function same(a, b) if text(a) ~= text(b) then error(tostring(text(a)), 2) end end True, False = true, false";
        let python = "import golly as g, unittest; same = unittest.TestCase().assertEqual";
        let lines: Vec<&str> = lines.trim().lines().map(str::trim).collect();
        let lines = lines.join("\n");
        [
            self.run(&self.write("a.lua", &format!("{lua}\n{lines}")), arguments),
            self.run(
                &self.write("a.py", &format!("{python}\n{}", lines.replace('{', "[").replace('}', "]"))),
                arguments,
            ),
        ]
    }
}

fn passes_in_both(lines: &str) {
    for outcome in Folder::new().run_in_both(lines, &[]) {
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    }
}

#[test]
fn cells_and_cell_lists() {
    passes_in_both(
        "glider = g.parse('bo$2bo$3o!')
        same(glider, {1,0, 2,1, 0,2, 1,2, 2,2})
        same(g.parse('2.A$pAo!', 10, 0), {12,0,1, 10,1,25, 11,1,1})
        same(g.parse('.*\\n**'), {1,0, 0,1, 1,1})
        same(g.transform({1,2}, 10, 20, 0, -1, 1, 0), {8,21})
        same(g.join({1,2}, {3,4,5}), {1,2,1, 3,4,5, 0})
        same(g.join({}, {0}), {})
        same(g.evolve(glider, 4), g.transform(glider, 1, 1))
        g.putcells(glider, -1, -1)
        g.setcell(5000000000, -300, 1)
        same(g.getcell(5000000000, -300), 1)
        same(g.getrect(), {-1,-300,5000000002,302})
        g.setcell(5000000000, -300, 0)
        same(g.getcells({0,0,9,9}), {1,0, 0,1, 1,1})
        first = g.hash(g.getrect())
        g.run(4000)
        same(g.hash(g.getrect()), first)
        same(g.getgen(','), '4,000')
        g.reset()
        g.putcells({0,1, 7,7}, 0, 0, 1, 0, 0, 1, 'xor')
        same(g.getcells(g.getrect()), {0,-1, 1,0, -1,1, 1,1, 7,7})
        g.putcells({7,7}, 0, 0, 1, 0, 0, 1, 'not')
        same(g.getpop(), '4')
        g.new('')
        same(g.empty(), True)",
    );
}

#[test]
fn rules_states_and_speed() {
    passes_in_both(
        "g.setrule('345/2/4:T10,8')
        same({g.numstates(), g.getwidth(), g.getheight()}, {4, 10, 8})
        same(g.getalgo(), 'Generations')
        g.setcell(-5, 3, 3)
        g.putcells({0,0,2})
        same(g.getcells(g.getrect()), {0,0,2, -5,3,3, 0})
        g.setcolors({2, 1,2,3})
        same(g.getcolors(2), {2, 1,2,3})
        g.setrule('b3/s012345678')
        same(g.getcells(g.getrect()), {0,0, -5,3})
        g.setbase(10)
        g.setstep(20)
        g.step()
        g.setgen('-1,000')
        same(g.getgen(), '99999999999999999000')",
    );
}

#[test]
fn the_selection_and_the_clipboard() {
    passes_in_both(
        "g.putcells(g.parse('4o$o!'))
        g.select({-9,-9,20,20})
        g.shrink()
        same(g.getselrect(), {0,0,4,2})
        g.rotate(0)
        same(g.getselrect(), {1,-1,2,4})
        same(g.getcells(g.getrect()), {1,-1, 2,-1, 2,0, 2,1, 2,2})
        g.rotate(1)
        g.flip(0)
        g.select({2,0,3,2})
        g.cut()
        g.paste(10, 10, 'or')
        same(g.getcells(g.getrect()), {0,0, 1,0, 10,10, 11,10, 11,11})
        g.select({10,10,2,2})
        g.advance(0, 1)
        g.clear(1)
        same(g.getcells(g.getrect()), {10,10, 11,10, 10,11, 11,11})
        g.select({0,0,5,5})
        g.randfill(100)
        same(g.getpop(), '29')
        g.setclipstr('3o!')
        g.paste(0, 0, 'xor')
        same(g.getpop(), '26')",
    );
}

#[test]
fn layers_the_view_and_files() {
    passes_in_both(
        "g.putcells({5,5, 6,5})
        g.setname('first')
        same(g.clone(), 1)
        g.setcell(7, 5, 1)
        same(g.duplicate(), 2)
        g.setcell(8, 5, 1)
        g.save('four', 'mc.gz')
        same(g.addlayer(), 3)
        g.movelayer(3, 0)
        same({g.getname(0), g.getname(1)}, {'untitled', 'first'})
        g.dellayer()
        same(g.getpop(), '3')
        same(g.load('four'), {0,0, 1,0, 2,0, 3,0})
        g.store({1,1}, 'one.rle')
        g.open('one.rle')
        same(g.getrect(), {1,1,1,1})
        g.setpos('-1,000', '20')
        g.setmag(3)
        x, y = g.getpos(',')
        same({x, y, g.getmag()}, {'-1,000', '20', 3})
        same(g.visrect({1,1,1,1}), False)
        g.fit()
        same(g.visrect({1,1,1,1}), True)
        same(g.setoption('showgrid', 0), 1)
        same(g.getoption('showgrid'), 0)",
    );
}

#[test]
fn answers_are_used_in_order_and_then_the_defaults() {
    let lines = "g.show(g.getstring('a', '1'))\ng.note('between')\ng.show(g.query('b', ''))\ng.show(g.getstring('c', '3'))\nprint('end')";
    for outcome in Folder::new().run_in_both(lines, &["--answer", "-7", "--answer", "no"]) {
        assert_eq!(outcome.stdout, "-7\nbetween\nNo\n3\nend\n");
    }
}

#[test]
fn an_error_has_its_file_and_line_and_nothing_is_saved() {
    let folder = Folder::new();
    let output = folder.write("out.rle", "o!");
    for (line, cause) in [
        ("g.overlay('create 1 1')", "overlay is one of Golly's calls that lightcone leaves out"),
        ("g.setcell(0, 0, 2)", "has no state 2"),
        ("g.putcells({0,0,9})", "putcells: the rule B3/S23 has no state 9"),
        ("g.select({1,2,3})", "select: argument 1 must be"),
        ("g.open('missing.rle')", "missing.rle"),
        ("g.nothing()", "nothing"),
        ("g.run(1) )", ""),
    ] {
        let outcomes = folder
            .run_in_both(&format!("g.setcell(1, 1, 1)\n{line}\ng.show('later')"), &["--output", &output]);
        for (outcome, place) in outcomes.iter().zip(["a.lua:3:", "a.py:3:"]) {
            assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""), "{line}");
            assert!(outcome.stderr.contains(place) && outcome.stderr.contains(cause), "{}", outcome.stderr);
        }
    }
    assert_eq!(std::fs::read_to_string(output).unwrap(), "o!");
}

#[test]
fn exit_ends_a_script_and_keeps_its_work() {
    for outcome in
        Folder::new().run_in_both("g.setcell(0, 0, 1)\ng.exit('Enough')\ng.setcell(1, 0, 1)", &["--json"])
    {
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, "warning: Enough\n"));
        assert!(outcome.stdout.contains(r#""population":"1""#));
    }
}

#[test]
fn a_script_finds_its_modules_its_files_and_other_scripts_beside_it() {
    let folder = Folder::new();
    folder.write("part.lua", "return 3");
    folder.write("part.py", "SIZE = 5");
    folder.write("count.txt", "7");
    folder
        .write("inner.py", "import golly, part\ngolly.setcell(part.SIZE, int(open('count.txt').read()), 1)");
    let script = folder.write(
        "outer.lua",
        "\u{feff}local g = golly()\r\ng.setcell(require 'part', io.open('count.txt'):read('n'), 1)\r\ng.open('inner.py')",
    );
    assert_eq!(
        folder.summary(&script, &[])["bounds"].to_string(),
        r#"{"height":"1","width":"3","x":"3","y":"7"}"#
    );
}

#[test]
fn a_script_that_gives_up_has_status_1_and_saves_nothing() {
    let folder = Folder::new();
    let output = folder.write("out.rle", "o!");
    for (name, text, cause) in [
        ("a.lua", "golly().setcell(5, 5, 1) os.exit(1)", "a.lua:1: it exited with 1"),
        ("a.lua", "pcall(os.exit, false)", "it exited with 1"),
        ("a.py", "import sys; sys.exit(2)", "it exited with 2"),
        ("a.py", "raise KeyboardInterrupt", "a.py:1: KeyboardInterrupt"),
    ] {
        let outcome = folder.run(&folder.write(name, text), &["--output", &output]);
        assert!(outcome.status == 1 && outcome.stderr.contains(cause), "{}", outcome.stderr);
        assert_eq!(std::fs::read_to_string(&output).unwrap(), "o!");
    }
}

#[test]
fn lua_catches_errors_as_strings_and_goes_on_only_after_continue() {
    let script = "local g = golly()
        local _, problem = pcall(g.setrule, 'nonsense')
        assert(problem:find('nonsense'))
        local _, ending = xpcall(g.exit, function(text) return text .. debug.traceback() end)
        assert(not pcall(g.setcell, 0, 0, 1))
        g.continue(ending)
        g.setcell(1, 1, 1)
        os.exit(0)";
    let folder = Folder::new();
    assert_eq!(folder.summary(&folder.write("a.lua", script), &[])["population"], "1");
}

#[test]
fn the_examples_do_what_they_say() {
    let folder = Folder::new();
    assert_eq!(folder.summary("scripts/glider-ring.lua", &["--answer", "3"])["population"], "60");
    for script in ["scripts/mirror.lua", "scripts/mirror.py"] {
        let mirrored = folder.summary(script, &["patterns/glider.rle"]);
        assert_eq!([&mirrored["population"], &mirrored["bounds"]["width"]], ["10", "7"]);
    }
    let soup = folder.summary("scripts/busiest-soup.py", &["--answer", "20"]);
    assert!(soup["generation"] == "0" && soup["population"] != "0");
    let waiting = folder.run("scripts/stamp-gliders.lua", &[]);
    assert!(waiting.status == 0 && waiting.stderr.contains("waits for input"));
}

#[test]
fn with_no_python_it_says_so() {
    let output = Folder::new()
        .command("scripts/mirror.py", &[])
        .env("PATH", "")
        .env_remove("LIGHTCONE_PYTHON")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs Python 3"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_lightcone_leaves_no_python_behind() {
    let folder = Folder::new();
    // The power holds Python's lock for hours.
    let script = folder.write("a.py", "import os\nprint(os.getpid())\nbase = 7\nbase ** 10**10");
    let mut lightcone =
        folder.command(&script, &[]).env("TMPDIR", folder.0.path()).stdout(Stdio::piped()).spawn().unwrap();
    let python = BufReader::new(lightcone.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    lightcone.kill().unwrap();
    lightcone.wait().unwrap();
    // One that nobody has waited for yet has no command line.
    let is_gone =
        || std::fs::read(Path::new("/proc").join(&python).join("cmdline")).unwrap_or_default().is_empty();
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..1000).inspect(|_| pause()).any(|_| is_gone()));
}

#[test]
fn a_rule_on_the_command_line_replaces_one_that_is_missing() {
    let folder = Folder::new();
    let script = folder.write("a.lua", "golly().run(1)");
    let file = folder.write("a.rle", "x = 3, y = 1, rule = NoSuchRule\n3o!\n");
    assert_eq!(folder.run(&script, &[&file]).status, 1);
    for (rule, population) in [("B3/S", "2"), ("LifeHistory", "5")] {
        let summary = folder.summary(&script, &[&file, "--rule", rule]);
        assert_eq!([&summary["rule"], &summary["population"]], [rule, population]);
    }
}

#[test]
fn the_algorithm_decides_the_base_and_may_change_the_rule() {
    passes_in_both(
        r#"
        same(g.getbase(), 10)
        g.setalgo("HashLife")
        g.setrule("B36/S23")
        same(g.getalgo(), "HashLife")
        same(g.getbase(), 8)
        g.setalgo("JvN")
        same(g.getrule(), "JvN29")
        g.setrule("32/3/2:T9,9")
        g.setalgo("Generations")
        same(g.getrule(), "23/3/2:T9,9")
        g.setrule("B3/S23:T9,9")
        same(g.getalgo(), "QuickLife")
        same(g.getrule(), "B3/S23:T9,9")"#,
    );
}

#[test]
fn getinfo_gives_comments_as_their_file_spells_them() {
    let folder = Folder::new();
    folder.write("a.rle", "#N one\n#Ctwo\n# three\nx = 1, y = 1\no!\nafter\n");
    let lines = r##"g.open("a.rle")
        same(g.getinfo(), "#N one\n#Ctwo\n# three\nafter\n")"##;
    for outcome in folder.run_in_both(lines, &[]) {
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    }
}

#[test]
fn reset_restores_the_start_even_after_setgen() {
    passes_in_both(
        r#"
        g.putcells(g.parse("bo$2bo$3o!"))
        g.select({0, 0, 3, 3})
        g.run(8)
        g.select({})
        g.setstep(2)
        g.setgen("100")
        g.reset()
        same(g.getgen(), "0")
        same(g.getstep(), 0)
        same(g.getrect(), {0, 0, 3, 3})
        same(g.getselrect(), {0, 0, 3, 3})"#,
    );
}

#[test]
fn advance_crops_in_every_generation_however_many_there_are() {
    passes_in_both(
        r#"
        g.putcells(g.parse("bo$2bo$3o!"))
        g.select({0, 0, 6, 6})
        g.advance(0, 1000000000000)
        same(g.getcells(g.getrect()), {4, 4, 5, 4, 4, 5, 5, 5})
        g.copy()
        same(g.getclipstr(), "x = 6, y = 6, rule = B3/S23\n4$4b2o$4b2o!\n")"#,
    );
}

#[test]
fn the_built_in_modules_agree_in_both_languages() {
    let folder = Folder::new();
    let lua = r#"local gp, objects, guns = require "gplus", require "gplus.objects", require "gplus.guns"
        local text = require("gplus.text").maketext
        require "gplus.strict"
        local all = guns.gun30[7].t(0, -90, gp.rcw) + objects.hc64 + text("0123456789-").t(0, 50)
        all = all + text("Life?", "mono").t(gp.getminbox(all).right, 70) + text("4 1", "EAlvetica").t(0, 99)
        all.display("both")"#;
    let python = r#"from glife.gun30 import *
from glife.herschel import *
from glife.text import make_text as text
all = gun30[7](0, -90, rcw) + hc64 + text("0123456789-")(0, 50)
all += text("Life?", "mono")(getminbox(all).right, 70) + text("4 1", "EAlvetica")(0, 99)
all.display("both")"#;
    let [lua, python] =
        [("a.lua", lua), ("a.py", python)].map(|(name, text)| folder.summary(&folder.write(name, text), &[]));
    assert_eq!(lua, python);

    let digits_are_still = "from glife.text import *\ndigits = make_text('01234567891-1')\n\
                            assert len(digits) > 400 and digits[0] == digits[1]";
    folder.summary(&folder.write("b.py", digits_are_still), &[]);
}

#[test]
fn a_nested_lua_script_shares_globals_and_has_its_own_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("inner")).unwrap();
    folder.write("inner/helper.lua", "return 2");
    folder.write("inner/child.lua", "up = down * require 'helper'");
    let parent = folder
        .write("a.lua", "down = 5; golly().open('inner/child.lua'); print(up, io.open('a.lua') ~= nil)");
    assert_eq!(folder.run(&parent, &[]).stdout.trim(), "10\ttrue");
}

#[test]
#[cfg(unix)]
fn python_workers_may_print_and_import_golly() {
    let folder = Folder::new();
    let script = "import multiprocessing, golly\nfrom time import sleep\nfrom golly import *\n\
                  def work(n):\n    print(n)\n    return n\n\
                  if __name__ == '__main__':\n    assert sleep.__module__ == 'time' and golly.os() and datadir()\n    \
                  for way in 'fork', 'spawn':\n        \
                  show(str(sum(multiprocessing.get_context(way).Pool(2).map(work, range(5)))))";
    assert_eq!(folder.run(&folder.write("a.py", script), &[]).stdout, "10\n10\n");
    assert!(folder.run(&folder.write("b.py", "print 'old'"), &[]).stderr.contains("for Python 2"));
}

#[test]
fn the_bundled_pinwheel_is_what_its_script_builds() {
    let folder = tempfile::tempdir().unwrap();
    let built = folder.path().join("built.rle");
    let mut command = Command::new(env!("CARGO_BIN_EXE_lightcone"));
    assert!(
        command.args(["script", "scripts/pinwheel.lua", "--output"]).arg(&built).status().unwrap().success()
    );
    let cells_of = |text: &str| text.lines().filter(|line| !line.starts_with('#')).collect::<String>();
    assert_eq!(
        cells_of(&std::fs::read_to_string(built).unwrap()),
        cells_of(include_str!("../patterns/pinwheel.rle"))
    );
}

/// Checks that each probe in `tests/modules` prints what is recorded beside it, with the modules of this Golly or ours.
fn check_probes(golly: &str) {
    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/modules");
    for (probe, record) in [("probe.lua", "gplus.txt"), ("probe.py", "glife.txt")] {
        let folder = Folder::new();
        let output = folder
            .command(&modules.join(probe).to_string_lossy(), &[])
            .env("LIGHTCONE_GOLLY", golly)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        let recorded = std::fs::read_to_string(modules.join(record)).unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).lines().collect::<Vec<_>>(),
            recorded.lines().collect::<Vec<_>>()
        );
    }
}

#[test]
fn every_public_function_of_the_modules_gives_what_gollys_does() {
    check_probes("");
}

#[test]
#[ignore = "LIGHTCONE_GOLLY must name a Golly that has both gplus and glife"]
fn the_records_of_gollys_modules_are_true() {
    let golly = std::env::var("LIGHTCONE_GOLLY").unwrap();
    assert!(
        Path::new(&golly).join("Scripts/Python/glife").is_dir()
            && Path::new(&golly).join("Scripts/Lua/gplus").is_dir()
    );
    check_probes(&golly);
}
