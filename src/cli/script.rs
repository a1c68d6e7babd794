//! `lightcone script`.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use lightcone_core::control::Control;
use lightcone_core::editor::Command;
use lightcone_core::error::{Error, Result, plain, quoted};
use lightcone_core::formats::Saver;
use lightcone_core::render::{Camera, Size};
use lightcone_core::rule::Rule;
use lightcone_documents::document::{Document, DocumentId, Message, Source, Workspace};
use lightcone_documents::script::{self, Effect, Host, LayerView, Query, Setup, Sight, Switch};
use num_bigint::BigUint;

use super::input::{Allowance, RuleChoice, is_standard_stream};
use super::messages::{Failure, tell};
use super::output::{ReplacedInput, check_destination, is_own_input, save};
use super::summary::Summary;

/// The view that a script is told it has.
const VIEWPORT: Size = [1000, 700];
/// A script is taken to be waiting for the user once it has asked for input this many times, over at least
/// `LONGEST_IDLE`, with no change to any pattern.
const MOST_IDLE_ASKINGS: u32 = 100;
const LONGEST_IDLE: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Script {
    /// A script for Golly: a .lua or a .py
    script: PathBuf,
    /// The pattern that it starts with, or - for standard input [default: an empty one]
    file: Option<PathBuf>,
    /// The reply to its next question; it may be given more than once
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// Save the pattern that it leaves
    #[arg(long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// End with a line of JSON about that pattern
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: RuleChoice,
    #[command(flatten)]
    allowance: Allowance,
}

/// Stands in for the window and for the user.
struct Console {
    answers: VecDeque<String>,
    clipboard: Option<String>,
    current: DocumentId,
    /// When the script began to ask for input that nobody can give, and how often it has asked since.
    idleness: Option<(Instant, u32)>,
}

fn print_lines(text: &str) -> Result<()> {
    for line in text.trim().lines() {
        writeln!(io::stdout(), "{}", plain(line))?;
    }
    Ok(())
}

impl Console {
    fn note_idleness(&mut self) -> Result<()> {
        let (since, askings) = self.idleness.get_or_insert((Instant::now(), 0));
        *askings += 1;
        if *askings < MOST_IDLE_ASKINGS || since.elapsed() < LONGEST_IDLE {
            return Ok(());
        }
        tell(
            "note",
            None,
            "the script waits for input that only the window can give, so it has been stopped",
        );
        Err(Error::Cancelled)
    }

    fn answer_or(&mut self, default: String) -> Result<String> {
        match self.answers.pop_front() {
            Some(answer) => Ok(answer),
            None => self.note_idleness().map(|()| default),
        }
    }
}

impl Host for Console {
    fn publish(&mut self, _: &Workspace, _: DocumentId) {
        self.idleness = None;
    }

    fn tell(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Layers { current, .. } => self.current = current,
            Effect::Message { text, is_error: false } => print_lines(&text)?,
            Effect::Message { text, .. } => tell("warning", None, &text),
            Effect::Notice(notice) => tell("warning", None, &notice.text),
            Effect::Clipboard(text) => self.clipboard = Some(text),
            _ => {}
        }
        Ok(())
    }

    fn ask(&mut self, query: Query, _: &Control) -> Result<Option<String>> {
        match query {
            Query::Clipboard => Ok(self.clipboard.clone()),
            Query::Text { initial, .. } => self.answer_or(initial).map(Some),
            Query::Path { .. } => {
                let path = self.answer_or(String::new())?;
                Ok(std::path::absolute(path).ok().map(|path| path.to_string_lossy().into()))
            }
            Query::Choice { message, mut answers, .. } if answers.len() == 1 => {
                print_lines(&message)?;
                Ok(answers.pop())
            }
            Query::Choice { mut answers, way_out, .. } => {
                let typed = self.answer_or(answers[0].clone())?;
                answers.extend(way_out);
                match answers.iter().find(|answer| answer.eq_ignore_ascii_case(&typed)) {
                    Some(answer) => Ok(Some(answer.clone())),
                    None => Err(Error::Invalid(format!(
                        "the answer {} is none of {}",
                        quoted(&typed),
                        answers.join(", ")
                    ))),
                }
            }
        }
    }

    fn next_event(&mut self, is_idle: bool) -> Result<Option<String>> {
        if is_idle {
            self.note_idleness()?;
            std::thread::yield_now();
        } else {
            self.idleness = None;
        }
        Ok(None)
    }

    fn sight(&self) -> Option<Sight> {
        None
    }
}

impl Script {
    fn open(&self, workspace: &mut Workspace, id: DocumentId, control: &Control) -> Result<()> {
        let source = match self.file.as_deref() {
            None => Source::Empty,
            Some(path) if is_standard_stream(path) => Source::StandardInput,
            Some(path) => Source::File(path.into()),
        };
        let source = match &self.choice.rule {
            Some(rule) if self.file.is_some() => Source::Overruled(Box::new(source), rule.clone()),
            _ => source,
        };
        workspace.handle(id, &Message::Open { source, like: None }, control)?;
        for notice in workspace.take_notices() {
            tell("warning", None, &notice.text);
        }
        if let (Some(text), None) = (&self.choice.rule, &self.file) {
            let rule = Rule::find(text, workspace.options())?;
            workspace.handle(id, &Message::Request(Command::SetRule(rule).into()), control)?;
        }
        Ok(())
    }

    /// Returns what the opened document holds, if the output is to replace its file. Fails if saving would lose any of
    /// it.
    fn replaced_input(&self, document: &Document) -> Result<Option<ReplacedInput>, Failure> {
        let (Some(output), Some(input), Some(holdings)) = (&self.output, &self.file, document.holdings())
        else {
            return Ok(None);
        };
        if !is_own_input(output, input) {
            return Ok(None);
        }
        let comments = &document.history().now().comments;
        let replaced = ReplacedInput::new(output, holdings.clone(), document.pattern(), comments)?;
        replaced.check(output, document.pattern())?;
        Ok(Some(replaced))
    }

    pub(super) fn execute(mut self) -> Result<(), Failure> {
        self.output.as_deref().map(check_destination).transpose()?;
        if let (Some(output), Some(input)) = (&self.output, &mut self.file)
            && is_own_input(output, input)
        {
            // It may be standard input, and a document knows what it holds only of a file with a path.
            input.clone_from(output);
        }
        let control = Control::new();
        let mut workspace = Workspace::new(&self.allowance.options())?;
        let document = DocumentId::unique();
        self.open(&mut workspace, document, &control).map_err(|error| Failure(error, self.file.clone()))?;
        let opened = workspace.document(document).expect("it has just been opened");
        let replaced_input = self.replaced_input(opened)?;
        let bounds = opened.pattern().plane.bounds();
        let setup = Setup {
            script: script::Script::File(self.script),
            layers: vec![LayerView {
                document,
                camera: Camera::showing(bounds, VIEWPORT),
                step: BigUint::from(1u8),
            }],
            current: 0,
            viewport: VIEWPORT,
            switches: vec![
                (Switch::AutoFit, 0),
                (Switch::DrawingState, 1),
                (Switch::GridLines, 1),
                (Switch::Icons, 0),
            ],
            cursor: "Draw",
        };
        let mut console =
            Console { answers: self.answer.into(), clipboard: None, current: document, idleness: None };
        script::run(&setup, &mut workspace, &mut console, &control)?;
        if let Some(answer) = console.answers.front() {
            tell("warning", None, &format!("the script never asked for the answer {}", quoted(answer)));
        }

        let left = workspace.snapshot(console.current, Default::default()).expect("a script leaves a layer");
        if let Some(path) = &self.output {
            if let Some(input) = replaced_input {
                input.check(path, &left.pattern)?;
            }
            let saver = Saver {
                pattern: &left.pattern,
                comments: &left.comments,
                options: workspace.options(),
                control: &control,
            };
            save(saver, path)?;
        }
        if self.json {
            let rule = left.pattern.rule.to_string();
            Summary::new(&left.pattern.generation, &rule, &left.pattern.plane.extent())
                .write_json(&mut io::stdout())?;
        }
        Ok(())
    }
}
