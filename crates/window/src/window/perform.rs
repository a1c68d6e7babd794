//! Carrying out what a key, a panel or a box asks for.

use std::sync::Arc;

use egui::ViewportCommand;
use lightcone_core::editor::{Command, UndoGroup};
use lightcone_core::geom::pow2;
use lightcone_documents::document::{
    CancelPolicy, Destination, DocumentId, Message, Notice, Output, Request, Source, Study,
};
use lightcone_documents::script::Script;
use lightcone_documents::worker::Playback;
use lightcone_patterns::Bundled;

use super::app::{App, ClipboardUse};
use crate::building::{AdvancePieceBox, DelayBox, MachineBox};
use crate::canvas::neighbours;
use crate::dialogs::about;
use crate::dialogs::file_chooser::file_stem;
use crate::dialogs::label::WriteLabel;
use crate::dialogs::settings::SettingsBox;
use crate::dialogs::{command_palette, entry, export, help, key_editor};
use crate::lab::Page;
use crate::lab::search_run::SearchRun;
use crate::model::action::{Action, TabAction, Tool, WindowAction};
use crate::model::intent::{Card, Intent, OtherDrawings};
use crate::model::look;
use crate::model::menus::Item;
use crate::model::purpose::Purpose;
use crate::model::scene::Pairing;
use crate::model::sides::Side;
use crate::panels::tour;
use crate::scripts::menu::all_scripts;
use crate::tabs::row::Placement;
use crate::tabs::tab::Launch;

/// This pattern has a billion cells after 2 to this power generations.
const BILLION_PATTERN: &str = "row-of-2-20";
const BILLION_LOG2: u32 = 19;

impl App {
    /// Does what an action does to the front tab.
    pub fn perform(&mut self, action: Action) {
        match action {
            _ if self.script.is_some() && !Item::of(action).works_during_a_script => {}
            Action::Tab(TabAction::Save) if self.would_leave_out_a_drawing() => self.ask_what_to_save(),
            Action::Tab(action) => {
                self.tabs.front_mut().perform(action);
                // Whoever has found Hyperspeed has got going, and wants to see the whole canvas.
                self.greeting.shows_hint &= action != TabAction::Hyperspeed;
                if action == TabAction::Clear {
                    self.take_up(Tool::Draw);
                }
            }
            Action::Window(action) => self.perform_for_window(action),
        }
        self.context.request_repaint();
    }

    fn perform_for_window(&mut self, action: WindowAction) {
        use WindowAction::*;
        let front = self.tabs.front();
        let id = front.id();
        match action {
            New => {
                self.open(Source::Empty, Placement::Current);
                self.take_up(Tool::Draw);
            }
            Open => self.choose_file(id, Purpose::Open),
            OpenPath => self.type_path(id, Purpose::Open),
            OpenClipboard => self.wanted_clipboard = Some(ClipboardUse::Open),
            Reload => self.reload(id),
            Soup => {
                let recipe = self.panels.lab.soup.any();
                self.open(Source::Soup(recipe, None), Placement::Current);
            }
            NextSoup => {
                let launch = Launch::As(front.document.playback().afresh());
                let recipe = self.panels.lab.soup.next();
                self.show(Source::Soup(recipe, None), launch, "");
            }
            Lab => self.toggle_side(Side::Lab),
            Census => {
                front.pause_and_request(Request::Study(Study::Census));
                self.choices.sides.open(Side::Lab);
                self.panels.lab.page = Page::Census;
            }
            Solve => self.toggle_side(Side::Solve),
            Search => self.toggle_search(),
            Billion => {
                let source = Source::Bundled(Bundled::named(BILLION_PATTERN));
                self.show(source, Launch::HyperspeedTo(pow2(BILLION_LOG2)), "");
            }
            Galaxy => self.show_galaxy(),
            Nest => self.nest_front(),
            MorePatterns => self.dialogs.open(None, help::MorePatterns),
            SaveAs => self.choose_file(id, Purpose::Write(Output::Pattern)),
            SavePath => self.type_path(id, Purpose::Write(Output::Pattern)),
            Export => self.dialogs.open(
                Some(id),
                export::ExportPicture::new(
                    &front.snapshot,
                    &front.view,
                    &front.earlier,
                    front.document.playback().step(),
                    &self.settings,
                ),
            ),
            Info => self.toggle_side(Side::Info),
            Settings => self.dialogs.open(None, SettingsBox),
            Memory => self.dialogs.open(None, entry::Memory::new(self.worker.usage().limit)),
            Quit => self.quit(),

            Paste => self.wanted_clipboard = Some(ClipboardUse::Request(id, Request::Paste)),
            Tile => self.wanted_clipboard = Some(ClipboardUse::Request(id, Request::Tile)),
            Find => self.wanted_clipboard = Some(ClipboardUse::Request(id, Request::Find)),
            KeepStamp => self.dialogs.open(Some(id), entry::NameStamp::default()),
            AdvancePieceBy => self.dialogs.open(Some(id), AdvancePieceBox::default()),
            BuildMachine => self.dialogs.open(Some(id), MachineBox::default()),
            NextPasteMode => self.choices.paste_mode = self.choices.paste_mode.next(),
            Preview => self.settings.previews = !self.settings.previews,
            Snap => self.settings.snaps = !self.settings.snaps,
            Use(tool) => {
                self.take_up(tool);
                match tool {
                    Tool::Draw | Tool::Erase => self.tabs.front_mut().get_ready_to_draw(),
                    Tool::Inspect => self.choices.sides.open(Side::Inspector),
                    Tool::Route => self.tabs.front().pause(),
                    _ => {}
                }
            }
            NextPen(_) if front.snapshot.pattern.rule.states() == 2 => {}
            NextPen(places) => {
                let rule = &front.snapshot.pattern.rule;
                let state = isize::from(self.choices.pen_under(rule)) + isize::from(places);
                self.choices.pen = Some(state.rem_euclid(rule.states() as isize) as u8);
            }
            Rule => {
                self.choices.sides.open(Side::Rule);
                self.panels.rule.wants_focus = true;
            }
            Fill => self.dialogs.open(Some(id), entry::Fill::new(self.dialogs.last_density.as_deref())),
            Stop => self.stop(),
            GoTo => self.dialogs.open(Some(id), entry::GoTo(front.snapshot.pattern.generation.to_string())),
            SetStep => {
                self.dialogs.open(Some(id), entry::SetStep(front.document.playback().step().to_string()))
            }
            GoToCell => {
                let middle = front.view.cell(front.view.rect.center());
                self.dialogs.open(Some(id), entry::GoToCell(format!("{}, {}", middle.x, middle.y)));
            }
            FollowAt => self.dialogs.open(Some(id), entry::FollowAt::new(&front.view.tracking)),

            AddBookmark => {
                self.dialogs.open(Some(id), entry::NameBookmark(front.view.bookmark(String::new())))
            }

            Colour(colours) => self.settings.colours = colours,
            NeighbourCounts => self.toggle_neighbour_counts(),
            FullScreen => self.context.send_viewport_cmd(ViewportCommand::Fullscreen(!self.is_full_screen())),
            GridLines => self.settings.grid_lines = !self.settings.grid_lines,
            Icons => self.settings.icons = !self.settings.icons,
            Hexagons => self.settings.hexagons = !self.settings.hexagons,
            Shade(shading) => self.settings.shading = shading,
            Coarseness(coarseness) => self.settings.coarseness = coarseness,
            LightTheme => {
                self.settings.light = !self.settings.light;
                look::apply(&self.context, self.settings.light);
            }
            WheelPans => self.settings.wheel_pans = !self.settings.wheel_pans,

            NewTab => self.open(Source::Empty, Placement::NewTab),
            DuplicateTab => self.duplicate(id),
            CloseTab => self.close(id),
            SwitchTab(places) => {
                self.notices.drop_seen();
                self.tabs.switch(places.into());
            }
            MoveTab(places) => {
                self.tabs.move_to(id, self.tabs.front_position().saturating_add_signed(places.into()))
            }
            ReopenClosedTab => self.reopen_closed_tab(),
            ReopenTabs => self.reopen_last_tabs(),
            SideBySide if self.tabs.pairing() == Pairing::Alone => self.tabs.set_pairing(Pairing::SideBySide),
            SideBySide => self.tabs.set_pairing(Pairing::Alone),
            LockTabs if self.tabs.pairing() == Pairing::Locked => self.tabs.set_pairing(Pairing::SideBySide),
            LockTabs => self.tabs.set_pairing(Pairing::Locked),

            Library => {
                self.toggle_side(Side::Library);
                self.panels.library.begin_search();
            }
            Plots => self.choices.shows_plots = !self.choices.shows_plots,
            Inspector => self.toggle_inspector(),
            RunScript => self.choose_file(id, Purpose::Script),
            RunClipboard => self.wanted_clipboard = Some(ClipboardUse::Run),
            RunAgain => self.run_script_again(),
            ChooseScriptsFolder => self.choose_file(id, Purpose::ScriptsFolder),
            ChooseGollyFolder => self.choose_file(id, Purpose::GollyFolder),
            ScriptKeys => self.open_script_keys(),
            Tour => self.go_to_stop(0),
            Welcome => {
                self.end_tour();
                self.greeting.shows_hint = true;
            }
            CommandPalette => {
                let scripts = all_scripts(&self.settings, &self.environment);
                self.dialogs.open(
                    None,
                    command_palette::CommandPalette::new(&front.snapshot, &self.settings, scripts),
                );
            }
            Help => self.dialogs.open(None, help::Help),
            About => self.dialogs.open(None, about::About::default()),
            ChangeKeys => self.dialogs.open(None, key_editor::KeyEditor::default()),
        }
    }

    /// Does what a panel or a box wants, for the tab that it was showing.
    pub fn carry_out(&mut self, id: DocumentId, intent: Intent) {
        let is_front = self.tabs.front().id() == id;
        let Some(tab) = self.tabs.get_mut(id) else { return };
        match intent {
            _ if self.script.is_some() && !intent.works_during_a_script() => {}
            Intent::Perform(Action::Tab(action)) if !is_front => tab.perform(action),
            Intent::Perform(action) => self.perform(action),
            Intent::Do(command, group) => tab.apply(command, group),
            Intent::Request(request) => tab.pause_and_request(request),
            Intent::Hold(is_held) => tab.document.steer(|playback| playback.is_held = is_held),
            Intent::SetStep(step) => tab.document.steer(|playback| playback.set_step(step)),
            Intent::SetSpeed(notch) => tab.document.steer(|playback| playback.set_notch(notch)),
            Intent::Zoom(doublings) => tab.zoom_by(doublings, self.context.input(|input| input.time)),
            Intent::FlyTo(cell) => {
                tab.stop_following();
                tab.view.fly_to(cell);
            }
            Intent::Fill { density, typed } => {
                tab.document.request(Command::RandomFill { density, seed: fastrand::u64(..) });
                self.dialogs.last_density = Some(typed);
            }
            Intent::Follow(velocity) => tab.follow(velocity),
            Intent::FollowFrom(velocity, generation) => {
                tab.follow_from(velocity, &generation);
                tab.document.steer(Playback::play);
            }
            Intent::CentreOn(cell) => tab.view.centre_on(cell),
            Intent::FitTo(cells) => {
                tab.stop_following();
                tab.fit_to(Some(cells));
            }
            Intent::Visit(bookmark) => {
                tab.stop_following();
                tab.view.visit(bookmark);
            }
            Intent::CloseView(number) => tab.split.close(number, &mut tab.view),
            Intent::Dismiss(Card::Settled) => tab.annotations.seems_settled = false,
            Intent::Measure(ends) => tab.annotations.measurement.ruler = Some(ends),
            Intent::PickShip(ship) => tab.annotations.measurement.pick(ship),
            Intent::AddRouteEnd(place, reach) => {
                tab.pause();
                tab.annotations.route_ends.add(place, reach);
            }
            Intent::AskForDelay(delay) => self.dialogs.open(Some(id), DelayBox::new(delay)),
            Intent::SetDelay(delay) => tab.annotations.route_ends.delay = delay,
            Intent::WriteLabel(number, label) => self.dialogs.open(Some(id), WriteLabel::new(number, label)),
            Intent::KeepStamp(name) => self.keep_stamp(id, name),
            Intent::ShowSide(side) => self.choices.sides.open(side),
            Intent::CloseSide(side) => self.close_side(side),
            Intent::Tour(stop) => self.go_to_stop(stop),
            Intent::Dismiss(Card::Drawings) => tab.annotations.hides_drawings_offer = true,
            Intent::Dismiss(Card::Tour) => self.end_tour(),
            Intent::Dismiss(Card::Caption) => tab.annotations.caption = None,
            Intent::Show(source) => self.show(source, Launch::Playing, ""),
            Intent::Hint(text) => self.notices.hint(text),
            Intent::SaveAt(generation) => {
                tab.apply(Command::GoTo(generation), UndoGroup::unique());
                tab.perform(TabAction::Save);
            }
            Intent::Notify(notice) => self.notices.add(notice),
            Intent::Dismiss(Card::Notice(text)) => self.notices.dismiss(&text),
            Intent::Dismiss(Card::Verdict) => tab.annotations.identity = None,
            Intent::Dismiss(Card::Found) => tab.annotations.finding = None,
            Intent::Dismiss(Card::RuleOffer) => tab.annotations.offered_rule = None,
            Intent::Dismiss(Card::ChangedFile) => tab.annotations.is_file_changed = false,
            Intent::Dismiss(Card::Welcome) => self.greeting.shows_hint = false,
            Intent::Dismiss(Card::LastTabs) => self.greeting.offers_last_tabs = false,

            Intent::Open(source) => self.open(source, Placement::Current),
            Intent::OpenInNewTab(source) => self.open(source, Placement::NewTab),
            Intent::Recover(files) => self.open_all(files.into_iter().map(Source::Recovery).collect()),
            Intent::ChooseFile(purpose) => self.choose_file(id, purpose),
            Intent::FileChosen(purpose, destination) => self.use_file(id, purpose, destination),
            Intent::RemoveFolder(folder) => self.settings.folders.retain(|known| *known != folder),

            Intent::ShowTab(tab) => {
                self.notices.drop_seen();
                self.tabs.show(tab);
            }
            Intent::MoveTab { tab, position } => self.tabs.move_to(tab, position),
            Intent::DuplicateTab(tab) => self.duplicate(tab),
            Intent::CloseTab(tab) => self.close(tab),
            Intent::SaveWith(others) => {
                if tab.snapshot.is_changed {
                    tab.pause_and_request(Request::SaveBeforeDrawings);
                }
                tab.annotations.hides_drawings_offer = others == OtherDrawings::Discard;
                self.leaving.wait_for_save(id, others);
            }
            Intent::Discard(consents) => self.leaving.discard(consents),
            Intent::FinishExport => self.leaving.wait_for_export(id),
            Intent::StopExport => {
                self.worker.cancel(|document, policy| document == id && policy == CancelPolicy::AfterAsking);
                self.leaving.wait_for_export(id);
            }
            Intent::Cancel if self.script.is_some() => self.stop(),
            Intent::Cancel => self.leaving.cancel(),

            Intent::RunScript(script) => self.run_script(script),
            Intent::Answer(answer) => self.worker.answer_script(answer),
            Intent::ScriptEvent(event) => self.worker.send_event(event),
            Intent::BindScript(key, Some(script)) => _ = self.settings.script_keys.insert(key, script),
            Intent::BindScript(key, None) => _ = self.settings.script_keys.remove(&key),

            Intent::SetPen(state) => {
                self.choices.pen = Some(state);
                self.take_up(Tool::Draw);
            }
            Intent::SetPasteMode(mode) => self.choices.paste_mode = mode,
            Intent::SetMemory(bytes) => {
                self.settings.memory = bytes;
                tab.document.send(Message::SetMemory(bytes.unwrap_or(self.environment.options.memory)));
            }
            Intent::SetKeymap(keys) => self.settings.keys = keys,
        }
        self.context.request_repaint();
    }

    /// Stops any run or job. If there is none, it cancels the paste, and if there is no paste, it dismisses the cards.
    fn stop(&mut self) {
        self.leaving.cancel();
        let front = self.tabs.front_mut();
        let was_playing = front.document.playback().is_playing();
        front.document.steer(Playback::pause);
        let was_solving = self.panels.solve.stop();
        if self.worker.stop() || was_playing || was_solving {
            return;
        }
        if front.snapshot.ghost.is_some() {
            front.document.request(Command::DropGhost);
        } else {
            front.annotations.dismiss();
            self.panels.solve.run.take_if(|run| run.document == front.id());
            self.notices.clear();
        }
    }

    fn close(&mut self, id: DocumentId) {
        let Some(tab) = self.tabs.get(id) else { return };
        tab.pause();
        self.worker.cancel(|document, policy| document == id && policy == CancelPolicy::Freely);
        self.file_dialog = None;
        self.leaving.close(id);
    }

    fn quit(&mut self) {
        self.tabs.front().pause();
        self.worker.cancel(|_, policy| policy == CancelPolicy::Freely);
        self.file_dialog = None;
        self.dialogs.close_all();
        self.leaving.quit();
    }

    fn keep_stamp(&mut self, id: DocumentId, name: String) {
        let Some(folder) = &self.environment.stamps_folder else {
            return self.notices.add(Notice::error("There is no home folder to keep stamps in."));
        };
        let destination =
            Destination { path: folder.join(format!("{}.rle", file_stem(&name))), may_replace: false };
        self.carry_out(id, Intent::Request(Request::Write(Output::Stamp(name), destination)));
    }

    fn toggle_search(&mut self) {
        self.choices.sides.open(Side::Lab);
        self.panels.lab.page = Page::Search;
        let page = &mut self.panels.lab.search;
        if let Some(running) = &page.running {
            return running.job.control.cancel();
        }
        match page.choose_search(&self.tabs.front().snapshot.pattern.rule) {
            Ok((search, file)) => {
                let mut options = self.environment.options.clone();
                options.memory = self.worker.usage().limit;
                page.running =
                    Some(SearchRun::start(search, file, options, Arc::clone(&self.environment.wake)));
            }
            Err(error) => self.notices.add(Notice::error(format!("Could not search: {error}"))),
        }
    }

    fn toggle_side(&mut self, side: Side) {
        self.choices.sides.toggle(side, self.context.content_rect().width());
    }

    fn take_up(&mut self, tool: Tool) {
        self.choices.tool = tool;
        self.choices.is_tool_lent = false;
    }

    fn close_side(&mut self, side: Side) {
        self.choices.sides.close(side);
        if side == Side::Inspector && self.choices.tool == Tool::Inspect {
            self.take_up(Tool::Draw);
        }
    }

    fn toggle_inspector(&mut self) {
        self.toggle_side(Side::Inspector);
        if self.choices.shows_inspector() {
            self.take_up(Tool::Inspect);
        } else {
            self.close_side(Side::Inspector);
        }
    }

    fn toggle_neighbour_counts(&mut self) {
        self.choices.shows_neighbour_counts = !self.choices.shows_neighbour_counts;
        let front = self.tabs.front_mut();
        if self.choices.shows_neighbour_counts && front.view.cell_width() < neighbours::NARROWEST_CELL {
            front.stop_following();
            front
                .view
                .fly_to(front.view.cell_meant_at(front.view.rect.center(), &front.snapshot.pattern.plane));
        }
    }

    fn go_to_stop(&mut self, number: usize) {
        let stop = &tour::STOPS[number];
        let source = stop.stem.map_or(Source::Empty, |stem| Source::Bundled(Bundled::named(stem)));
        self.show(source, if stop.plays { Launch::Playing } else { Launch::Paused }, stop.commands);
        self.greeting.tour = Some(number);
        self.greeting.offers_last_tabs = false;
        self.choices.shows_neighbour_counts = stop.counts_neighbours;
        self.take_up(Tool::Draw);
    }

    pub fn end_tour(&mut self) {
        if self.greeting.tour.take().is_some() {
            self.choices.shows_neighbour_counts = false;
        }
    }

    /// Receives the clipboard's text, and uses it for whatever asked for it.
    pub fn take_clipboard(&mut self, text: Option<String>) {
        let text = text.filter(|text| !text.trim().is_empty());
        match (self.wanted_clipboard.take(), text) {
            (Some(ClipboardUse::Open), Some(text)) => self.open_text(text),
            (Some(ClipboardUse::Run), Some(text)) => self.run_script(Script::pasted(&text)),
            (Some(ClipboardUse::Answer), text) => self.worker.answer_script(text),
            (Some(ClipboardUse::Open | ClipboardUse::Run), None) => {
                self.notices.add(Notice::error("The clipboard holds no text."))
            }
            (Some(ClipboardUse::Request(id, request)), text) => match request(text) {
                Request::Paste(Some(text)) if self.take_if_rule(&Source::Clipboard(text.as_str().into())) => {
                }
                request => self.carry_out(id, Intent::Request(request)),
            },
            (None, _) => {}
        }
    }
}
