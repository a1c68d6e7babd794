//! Telling someone who has no console why there is no window.

use std::any::Any;
use std::path::Path;

use lightcone_core::error::Error;

pub const WITHOUT_A_WINDOW: &str = "`lightcone run FILE` and `lightcone render FILE` work without a window.";

const GRAPHICS_ADVICE: &str = if cfg!(windows) {
    "Install the latest driver from the maker of your graphics card, or through Windows Update. In a virtual machine or over \
     Remote Desktop, turn on 3D graphics."
} else if cfg!(target_os = "macos") {
    "The window needs a Mac that has Metal."
} else {
    "Install a Vulkan or OpenGL driver: on Debian or Ubuntu, libvulkan1 and mesa-vulkan-drivers, which work even without a \
     graphics card."
};

pub fn without_graphics(cause: pixels::Error) -> Error {
    let cause = cause.to_string();
    let cause = cause.trim_end_matches('.');
    Error::Invalid(format!(
        "no graphics driver could be used ({cause}). {GRAPHICS_ADVICE} {WITHOUT_A_WINDOW}"
    ))
}

pub fn of_panic(payload: &(dyn Any + Send), recovery_folder: Option<&Path>) -> Error {
    let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    let mut text =
        format!("the window has failed, through a fault in lightcone ({}).", cause.unwrap_or("unknown"));
    if let Some(folder) = recovery_folder {
        text += &format!(" Any unsaved work is in {}, and the next start offers it.", folder.display());
    }
    Error::Invalid(text)
}

/// Shows an error in a message box, except on Linux. That has no message box that is always there, and its desktops
/// keep what a program prints.
pub fn show(error: &Error) {
    if cfg!(not(target_os = "linux")) {
        let text = crate::model::look::sentence(&error.to_string());
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("lightcone cannot go on").set_description(text).show();
    }
}

#[test]
fn a_panic_says_where_the_recovery_files_are() {
    let text = of_panic(&"out of range", Some(Path::new("saved/recovery"))).to_string();
    assert!(text.contains("(out of range)") && text.contains("saved/recovery"), "{text}");
}
