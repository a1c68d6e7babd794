//! The calls for layers, which are the window's tabs.

use std::cell::RefCell;
use std::rc::Rc;

use lightcone_core::error::{Result, plain};

use crate::script::pattern::ScriptPattern;
use crate::script::session::{Layer, Session};
use crate::script::value::{Arguments, invalid};

const MOST_LAYERS: usize = 100;
/// A layer's name is cut to this many characters.
const LONGEST_NAME: usize = 200;

impl Session<'_> {
    pub(super) fn rename(&mut self, index: usize, name: &str) {
        self.layers[index].name = plain(name).chars().take(LONGEST_NAME).collect();
    }

    fn layer_index(&self, index: i64) -> Result<usize> {
        match usize::try_from(index) {
            Ok(index) if index < self.layers.len() => Ok(index),
            _ => invalid(format!("there is no layer {index}")),
        }
    }

    fn layer_or_current(&self, arguments: &mut Arguments) -> Result<usize> {
        arguments.optional()?.map_or(Ok(self.current), |index| self.layer_index(index))
    }

    fn add_layer(&mut self, working: Rc<RefCell<ScriptPattern>>, name: String) -> Result<usize> {
        if self.layers.len() >= MOST_LAYERS {
            return invalid(format!("a script can have at most {MOST_LAYERS} layers"));
        }
        let layer = Layer::new(working, name, self.camera().clone());
        self.current += 1;
        self.layers.insert(self.current, layer);
        Ok(self.current)
    }
}

pub fn addlayer(session: &mut Session, _: &mut Arguments) -> Result<usize> {
    let working = session.working().blank();
    session.add_layer(Rc::new(working.into()), "untitled".into())
}

pub fn clone(session: &mut Session, _: &mut Arguments) -> Result<usize> {
    let Layer { working, name, .. } = &session.layers[session.current];
    session.add_layer(Rc::clone(working), name.clone())
}

pub fn duplicate(session: &mut Session, _: &mut Arguments) -> Result<usize> {
    let mut original = session.working();
    let mut copy = original.blank();
    let pattern = original.pattern()?;
    copy.begin(original.rewrite.first.clone(), original.rewrite.comments.clone(), None);
    copy.edit(pattern);
    copy.select(original.selection.clone());
    copy.speed = original.speed;
    drop(original);
    session.add_layer(Rc::new(copy.into()), session.layers[session.current].name.clone())
}

pub fn dellayer(session: &mut Session, _: &mut Arguments) -> Result<()> {
    if session.layers.len() == 1 {
        return invalid("there is only one layer");
    }
    let layer = session.layers.remove(session.current);
    session.current = session.current.saturating_sub(1);
    if layer.has_document() {
        session.deleted.push(layer);
    }
    Ok(())
}

pub fn movelayer(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let from = session.layer_index(arguments.required()?)?;
    session.current = session.layer_index(arguments.required()?)?;
    let layer = session.layers.remove(from);
    session.layers.insert(session.current, layer);
    Ok(())
}

pub fn setlayer(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.current = session.layer_index(arguments.required()?)?;
    Ok(())
}

pub fn getlayer(session: &mut Session, _: &mut Arguments) -> Result<usize> {
    Ok(session.current)
}

pub fn numlayers(session: &mut Session, _: &mut Arguments) -> Result<usize> {
    Ok(session.layers.len())
}

pub fn maxlayers(_: &mut Session, _: &mut Arguments) -> Result<usize> {
    Ok(MOST_LAYERS)
}

pub fn setname(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let name = arguments.text()?;
    let index = session.layer_or_current(arguments)?;
    if !name.is_empty() {
        session.rename(index, &name);
    }
    Ok(())
}

pub fn getname(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    Ok(session.layers[session.layer_or_current(arguments)?].name.clone())
}
