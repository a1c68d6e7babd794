//! A law, ready to run.

use super::step::Scale;
use crate::kernel::{ByteKernel, Isa, Kernel};
use crate::rule::Law;
use crate::tree::WhoseResults;

pub enum AnyKernel {
    Bits(Kernel),
    Bytes(Box<ByteKernel>),
}

pub struct Compiled {
    pub law: Law,
    pub kernel: AnyKernel,
    pub scale: Option<Scale>,
    /// The name under which stores keep its results.
    pub results: WhoseResults,
}

impl Compiled {
    pub fn new(isa: Isa, law: &Law) -> Self {
        let kernel = match law {
            Law::TwoState(phases) => AnyKernel::Bits(Kernel::new(isa, phases)),
            _ => AnyKernel::Bytes(Box::new(ByteKernel::new(isa, law))),
        };
        Self { law: law.clone(), kernel, scale: Scale::of(law), results: WhoseResults::unique() }
    }
}
