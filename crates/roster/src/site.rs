//! The `[site]` table: the name, logo and color of the web app and of its links.

use csscolorparser::Color;
use noughts_locales::DEFAULT_SITE_NAME;
use serde::Deserialize;

use crate::{name::read_name, portrait::Picture};

#[derive(Clone, Debug, Default)]
pub struct Site {
    name: Option<String>,
    pub logo: Option<Picture>,
    pub accent: Option<Accent>,
}

/// Both colors are written like `#0a7d55`.
#[derive(Clone, Debug)]
pub struct Accent {
    pub color: String,
    /// Black or white, whichever is easier to read on `color`.
    pub text_color: &'static str,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SiteEntry {
    name: Option<String>,
    logo: Option<String>,
    accent: Option<String>,
}

impl Site {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(DEFAULT_SITE_NAME)
    }
}

impl SiteEntry {
    pub(crate) fn read(
        self,
        read_image: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Site, String> {
        Ok(Site {
            name: self.name.as_deref().map(read_name).transpose()?,
            logo: self.logo.map(|path| Picture::read(read_image(path.trim())?)).transpose()?,
            accent: self.accent.as_deref().map(Accent::read).transpose()?,
        })
    }
}

impl Accent {
    fn read(text: &str) -> Result<Self, String> {
        // What shows through a color cannot be known, and nor can its contrast.
        let color =
            csscolorparser::parse(text).ok().filter(|color| color.a >= 1.0).ok_or_else(|| {
                format!("the accent {text:?} is not a solid color; write one like \"#0a7d55\"")
            })?;
        let color = color.clamp();
        let [on_black, on_white] = contrasts(&color);
        let text_color = if on_black > on_white { "#000000" } else { "#ffffff" };
        Ok(Self { color: color.to_css_hex().to_string(), text_color })
    }
}

/// WCAG 2's contrast ratios with black and with white.
fn contrasts(color: &Color) -> [f32; 2] {
    let [red, green, blue, _] = color.to_linear_rgba();
    let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    [(luminance + 0.05) / 0.05, 1.05 / (luminance + 0.05)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accent_is_any_solid_css_color_and_gets_the_text_that_reads_best() {
        for (typed, color, text) in [
            (" #0A7D55 ", "#0a7d55", "#ffffff"),
            ("ffd05a", "#ffd05a", "#000000"),
            ("Navy", "#000080", "#ffffff"),
            ("rgb(255, 0, 0)", "#ff0000", "#000000"),
            // The greys on each side of the point where black and white read equally well.
            ("#757575", "#757575", "#ffffff"),
            ("#767676", "#767676", "#000000"),
        ] {
            let accent = Accent::read(typed).unwrap();
            assert_eq!((&*accent.color, accent.text_color), (color, text));
        }
        for typed in ["", "#12", "#0a7d5580", "transparent", "red; } body { display: none"] {
            assert!(Accent::read(typed).unwrap_err().contains("not a solid color"), "{typed}");
        }
    }
}
