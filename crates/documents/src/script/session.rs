//! All that one run of a script knows: its layers, which are the window's tabs, and its settings.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lightcone_core::control::{Control, Stage};
use lightcone_core::editor::UndoGroup;
use lightcone_core::error::Result;
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{Camera, Size};
use lightcone_core::tree::Builder;
use num_bigint::BigUint;
use tempfile::TempDir;

use super::host::{Effect, Host, Query, Setup, Switch};
use super::pattern::{ScriptPattern, Speed};
use super::stop::Stopper;
use super::value::invalid;
use crate::document::{Consent, Document, DocumentId, Notice, Workspace};

/// The steps in a second when the step's exponent is -1. Each lower exponent halves the rate.
const DELAYED_STEPS_A_SECOND: u64 = 4;

/// A layer as its document and the host last had it.
struct Shown {
    version: u64,
    name: String,
    speed: Speed,
}

pub struct Layer {
    document: DocumentId,
    /// The layer's pattern, which its clones share.
    pub working: Rc<RefCell<ScriptPattern>>,
    pub name: String,
    camera: Camera,
    is_camera_moved: bool,
    /// What the layer's document and the host last had of it, or `None` until the layer has a document.
    shown: Option<Shown>,
    /// Whether the layer had unsaved edits of the user's when the script started.
    has_users_work: bool,
}

impl Layer {
    pub fn new(working: Rc<RefCell<ScriptPattern>>, name: String, camera: Camera) -> Self {
        let document = DocumentId::unique();
        Self { document, working, name, camera, is_camera_moved: true, shown: None, has_users_work: false }
    }

    pub fn has_document(&self) -> bool {
        self.shown.is_some()
    }
}

pub struct Session<'a> {
    pub workspace: &'a mut Workspace,
    pub host: &'a mut dyn Host,
    pub stopper: Rc<Stopper>,
    group: UndoGroup,

    pub layers: Vec<Layer>,
    pub current: usize,
    /// The layers that have been deleted since the last update.
    pub deleted: Vec<Layer>,
    /// The order of the layers and the index of the current one, as the host last had them.
    shown_layers: (Vec<DocumentId>, usize),

    /// The folders of the scripts that are running, the innermost last.
    pub script_folders: Vec<PathBuf>,
    pub chosen_folders: BTreeMap<String, PathBuf>,
    temporary: Option<TempDir>,

    pub viewport: Size,
    pub cursor: &'static str,
    pub switches: Vec<(Switch, i64)>,
    /// Golly's other options and colours, which are only remembered.
    pub options: BTreeMap<String, i64>,
    pub colours: BTreeMap<String, [i64; 3]>,
    pub updates_itself: bool,
    pub is_listening: bool,
    /// The sum of the patterns' versions when the script last asked for an event.
    pub version_at_last_event: u64,
    /// An error that the script caught, and has asked to be shown at its end.
    pub caught_error: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(
        setup: &Setup,
        workspace: &'a mut Workspace,
        host: &'a mut dyn Host,
        control: &Control,
    ) -> Result<Self> {
        let mut layers = Vec::new();
        for view in &setup.layers {
            let Some((document, snapshot)) =
                workspace.document(view.document).zip(workspace.snapshot(view.document, Default::default()))
            else {
                return invalid("a tab has been closed");
            };
            let speed = Speed::of(&view.step, &snapshot.pattern.rule);
            let mut working = ScriptPattern::new(document.history(), speed);
            working.path = snapshot.path;
            layers.push(Layer {
                document: view.document,
                is_camera_moved: false,
                shown: Some(Shown { version: working.version, name: snapshot.name.clone(), speed }),
                has_users_work: snapshot.unsaved.is_some(),
                ..Layer::new(Rc::new(RefCell::new(working)), snapshot.name, view.camera.clone())
            });
        }
        Ok(Self {
            workspace,
            host,
            stopper: Rc::new(Stopper::new(control.clone())),
            group: UndoGroup::unique(),
            shown_layers: (layers.iter().map(|layer| layer.document).collect(), setup.current),
            layers,
            current: setup.current,
            deleted: Vec::new(),
            script_folders: Vec::new(),
            chosen_folders: BTreeMap::new(),
            temporary: None,
            viewport: setup.viewport,
            cursor: setup.cursor,
            switches: setup.switches.clone(),
            options: BTreeMap::new(),
            colours: BTreeMap::new(),
            updates_itself: false,
            is_listening: false,
            version_at_last_event: 0,
            caught_error: None,
        })
    }

    pub fn control(&self) -> &Control {
        self.stopper.control()
    }

    #[inline]
    pub fn working(&self) -> RefMut<'_, ScriptPattern> {
        self.layers[self.current].working.borrow_mut()
    }

    pub fn pattern(&self) -> Result<Pattern> {
        self.working().pattern()
    }

    pub fn build<T>(&self, job: impl FnMut(&mut Builder) -> Result<T>) -> Result<T> {
        self.workspace.store().build(self.control(), job)
    }

    pub fn advanced(&mut self, pattern: &Pattern, count: &BigUint) -> Result<Pattern> {
        self.workspace.engine().advance(pattern, count, Stage::silent(self.stopper.control()))
    }

    /// Returns the options for reading files. They also look for rules in the running scripts' folders, and in any
    /// rules folder that the script has chosen.
    pub fn reading_options(&self) -> Options {
        let mut options = self.workspace.options().clone();
        options
            .rules
            .extend(self.chosen_folders.get("rules").into_iter().chain(&self.script_folders).cloned());
        options
    }

    /// Resolves a path that the script has given. A relative path starts at the script's folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.script_folders.last().map_or(name.as_ref().into(), |folder| folder.join(&name))
    }

    /// Makes a script's folder the current one, until that is popped from `script_folders`.
    pub fn enter_script(&mut self, path: &Path) -> Result<()> {
        /// How deep scripts may open scripts.
        const MOST_NESTED: usize = 8;
        if !path.is_file() {
            return invalid(format!("there is no script {}", path.display()));
        }
        if self.script_folders.len() == MOST_NESTED {
            return invalid(format!("scripts can open scripts only {MOST_NESTED} deep"));
        }
        self.script_folders.push(path.parent().unwrap_or(path).into());
        Ok(())
    }

    /// Returns the path of `part` within Golly's folder, or `None` if Golly is not installed.
    pub fn golly_folder(&self, part: &str) -> Option<PathBuf> {
        Some(self.workspace.options().golly.as_ref()?.join(part))
    }

    /// Returns the script's temporary folder, which is made on first use and deleted when the script ends.
    pub fn temporary_folder(&mut self) -> Result<PathBuf> {
        let folder = match self.temporary.take() {
            Some(folder) => folder,
            None => tempfile::Builder::new().prefix("lightcone-").tempdir()?,
        };
        Ok(self.temporary.insert(folder).path().into())
    }

    /// Takes over whatever the user has done to the view meanwhile.
    pub fn follow_window(&mut self) {
        let Some(sight) = self.host.sight() else { return };
        self.viewport = sight.viewport;
        let layer = &mut self.layers[self.current];
        if sight.document == layer.document && !layer.is_camera_moved {
            layer.camera = sight.camera;
        }
    }

    /// Returns the current layer's camera, after catching up with any move that the user has made.
    pub fn camera(&mut self) -> &Camera {
        self.follow_window();
        &self.layers[self.current].camera
    }

    pub fn set_camera(&mut self, camera: Camera) {
        let layer = &mut self.layers[self.current];
        layer.camera = camera;
        layer.is_camera_moved = true;
    }

    /// Asks the user a question. The window is brought up to date first, so that the user sees what it is about.
    pub fn ask(&mut self, query: Query) -> Result<Option<String>> {
        self.update()?;
        self.host.ask(query, self.stopper.control())
    }

    /// Brings the documents and the host up to date.
    pub fn update(&mut self) -> Result<()> {
        for index in 0..self.layers.len() {
            self.update_layer(index)?;
        }
        let order: Vec<DocumentId> = self.layers.iter().map(|layer| layer.document).collect();
        if (&order, self.current) != (&self.shown_layers.0, self.shown_layers.1) {
            self.shown_layers = (order.clone(), self.current);
            self.host.tell(Effect::Layers { current: order[self.current], order })?;
        }
        for layer in std::mem::take(&mut self.deleted) {
            if layer.has_users_work {
                let text = format!(
                    "The script deleted {}. Its tab is kept, since it has unsaved edits.",
                    layer.name
                );
                self.host.tell(Effect::Notice(Notice::warning(text)))?;
            } else if let Some(document) = self.workspace.document(layer.document) {
                self.host.tell(Effect::CloseLayer(layer.document, Consent(document.unsaved())))?;
            }
        }
        Ok(())
    }

    fn update_layer(&mut self, index: usize) -> Result<()> {
        let layer = &mut self.layers[index];
        let id = layer.document;
        let mut working = layer.working.borrow_mut();
        let pattern = working.pattern()?;
        let now = Shown { version: working.version, name: layer.name.clone(), speed: working.speed };
        let before = layer.shown.replace(now);
        let has_changed = before.as_ref().is_none_or(|shown| shown.version != working.version);
        let is_renamed = before.as_ref().is_some_and(|shown| shown.name != layer.name);
        let document = self.workspace.document_or(id, || Document::blank(&working.rewrite.base, &layer.name));
        if has_changed {
            document.rewrite(&working.rewrite, &pattern, working.selection.clone(), self.group);
        }
        if is_renamed {
            document.rename(&layer.name);
        }
        if before.is_none() {
            let snapshot = self.workspace.snapshot(id, Default::default()).expect("it has just been made");
            self.host.tell(Effect::NewLayer(id, Box::new(snapshot)))?;
        }
        if has_changed || is_renamed {
            self.host.publish(self.workspace, id);
        }
        if before.is_none_or(|shown| !shown.speed.is_as_fast_as(working.speed)) {
            let halvings = u32::try_from(-1 - working.speed.exponent).ok();
            let rate = halvings.map(|halvings| DELAYED_STEPS_A_SECOND.checked_shr(halvings).unwrap_or(0));
            self.host.tell(Effect::Step(id, working.speed.step(), rate))?;
        }
        if std::mem::take(&mut layer.is_camera_moved) {
            self.host.tell(Effect::View(id, layer.camera.clone()))?;
        }
        Ok(())
    }
}
