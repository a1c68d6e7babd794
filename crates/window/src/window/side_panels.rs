//! The panels that fold away at the sides, in their columns.

use egui::{Align, Context, Layout, SidePanel, Ui};
use lightcone_core::objects::Namer;
use lightcone_core::rule::Rule;
use lightcone_documents::document::DocumentId;

use crate::canvas::close_up::CloseUp;
use crate::canvas::minimap::Minimaps;
use crate::library::panel;
use crate::model::annotations::Annotations;
use crate::model::environment::Environment;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;
use crate::model::sides::{Column, Side};
use crate::model::view::View;
use crate::panels::rule::RulePanel;
use crate::panels::welcome::Welcome;
use crate::panels::{info, plots};
use crate::solve::panel::SolvePanel;
use crate::{inspector, lab};

const SIDE_WIDTH: f32 = 300.0;

/// The panels that remember something from one frame to the next.
pub struct Panels {
    pub library: panel::Library,
    info: info::Info,
    pub inspector: inspector::Inspector,
    pub plots: plots::Plots,
    pub lab: lab::Lab,
    pub solve: SolvePanel,
    pub namer: Namer,
    pub minimaps: Minimaps,
    pub close_up: CloseUp,
    pub rule: RulePanel,
    pub welcome: Welcome,
}

impl Panels {
    pub fn new(environment: &Environment) -> Self {
        Self {
            library: panel::Library::new(environment),
            info: info::Info::default(),
            inspector: inspector::Inspector::default(),
            plots: plots::Plots::default(),
            lab: lab::Lab::new(environment),
            solve: SolvePanel::default(),
            namer: Namer::new(&Rule::default()),
            minimaps: Minimaps::default(),
            close_up: CloseUp::default(),
            rule: RulePanel::default(),
            welcome: Welcome::new(environment),
        }
    }

    pub fn show_sides(
        &mut self,
        context: &Context,
        scene: &Scene,
        document: DocumentId,
        view: &View,
        annotations: &Annotations,
    ) -> Vec<Intent> {
        let columns = scene.choices.sides.columns(context.content_rect().width());
        if !columns.iter().any(|column| column.front == Side::Library) {
            self.library.hide();
        }
        self.inspector.begin_frame(scene, document);
        let mut intents = Vec::from_iter(self.lab.search.take_failure());
        for column in columns {
            let panel = if column.is_left { SidePanel::left("left") } else { SidePanel::right("right") };
            panel.exact_width(SIDE_WIDTH).resizable(false).show(context, |ui| {
                ui.add_space(6.0);
                intents.extend(choose_front(ui, &column));
                ui.push_id(column.front.title(), |ui| match column.front {
                    Side::Library => intents.extend(self.library.show(ui, scene)),
                    Side::Info => intents.extend(self.info.show(ui, scene, document)),
                    Side::Inspector => intents.extend(self.inspector.show(ui, scene, view)),
                    Side::Lab => intents.extend(self.lab.show(ui, scene, annotations.taken_census.as_ref())),
                    Side::Solve => intents.extend(self.solve.show(ui, scene, document)),
                    Side::Rule => intents.extend(self.rule.show(ui, scene, annotations.identity.as_ref())),
                });
            });
        }
        intents
    }
}

/// The headings of the panels that share a column, and the cross that closes the one in front.
fn choose_front(ui: &mut Ui, column: &Column) -> Option<Intent> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for &side in &column.panels {
            if column.panels.len() == 1 {
                ui.strong(side.title());
            } else if ui.selectable_label(side == column.front, side.title()).clicked() {
                chosen = Some(Intent::ShowSide(side));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if look::icon_button(ui, look::icon::X, "Close this panel").clicked() {
                chosen = Some(Intent::CloseSide(column.front));
            }
        });
    });
    ui.separator();
    chosen
}
