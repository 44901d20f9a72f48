//! Turns Fluent's syntax into [`Pattern`]s, filling in every reference to a message or a term.

use std::collections::BTreeMap;

use fluent_syntax::{
    ast::{self, Expression, InlineExpression, PatternElement, VariantKey},
    unicode::unescape_unicode_to_string,
};

use crate::{
    pattern::{DEFAULT_CHOICE, Part, Pattern},
    source::{Definition, Definitions},
};

/// The term that stands for the site's name, unless a catalogue defines it.
const SITE: &str = "-site";
const MAX_REFERENCE_DEPTH: usize = 8;
/// A few references to references can ask for any amount of text.
const MAX_BYTES: usize = 32 * 1024;

struct Compiler<'a> {
    definitions: &'a Definitions<'a>,
    site_name: &'a str,
    depth: usize,
    bytes: usize,
}

pub(crate) fn compile(
    definition: &Definition,
    definitions: &Definitions,
    site_name: &str,
) -> Result<Pattern, String> {
    Compiler { definitions, site_name, depth: 0, bytes: 0 }.pattern(&definition.pattern, definition)
}

impl Compiler<'_> {
    /// `within` is the definition that an error points at.
    fn pattern(
        &mut self,
        ast: &ast::Pattern<&str>,
        within: &Definition,
    ) -> Result<Pattern, String> {
        let mut pattern = Pattern::default();
        for element in &ast.elements {
            let parts = match element {
                PatternElement::TextElement { value } => self.text(value),
                PatternElement::Placeable { expression } => self.expression(expression, within)?,
            };
            self.bytes += 1;
            if self.bytes > MAX_BYTES {
                return Err(within.error(format!("it comes to over {MAX_BYTES} bytes")));
            }
            parts.into_iter().for_each(|part| pattern.push(part));
        }
        Ok(pattern)
    }

    fn expression(
        &mut self,
        expression: &Expression<&str>,
        within: &Definition,
    ) -> Result<Vec<Part>, String> {
        use InlineExpression::*;
        let inline = match expression {
            Expression::Select { selector: VariableReference { id }, variants } => {
                return Ok(vec![Part::Choice(id.name.into(), self.choices(variants, within)?)]);
            }
            Expression::Select { .. } => return Err(within.error("only a $variable can choose")),
            Expression::Inline(inline) => inline,
        };
        match inline {
            StringLiteral { value } => Ok(self.text(&unescape_unicode_to_string(value))),
            NumberLiteral { value } => Ok(self.text(value)),
            VariableReference { id } => Ok(vec![Part::Variable([id.name.into()])]),
            Placeable { expression } => self.expression(expression, within),
            MessageReference { id, attribute: None } => self.reference(id.name, within),
            MessageReference { id, attribute: Some(attribute) } => {
                self.reference(&format!("{}.{}", id.name, attribute.name), within)
            }
            TermReference { id, attribute: None, arguments: None } => {
                self.reference(&format!("-{}", id.name), within)
            }
            TermReference { .. } | FunctionReference { .. } => {
                Err(within.error("functions, and terms with arguments, are not supported"))
            }
        }
    }

    fn choices(
        &mut self,
        variants: &[ast::Variant<&str>],
        within: &Definition,
    ) -> Result<BTreeMap<String, Pattern>, String> {
        let mut choices = BTreeMap::new();
        for ast::Variant { key, value, default } in variants {
            let (VariantKey::Identifier { name: key } | VariantKey::NumberLiteral { value: key }) =
                key;
            let key = if *default { DEFAULT_CHOICE } else { key };
            choices.insert(key.into(), self.pattern(value, within)?);
        }
        Ok(choices)
    }

    fn reference(&mut self, key: &str, within: &Definition) -> Result<Vec<Part>, String> {
        let target = match self.definitions.get(key) {
            Some(target) => target,
            None if key == SITE => return Ok(self.text(self.site_name)),
            None => return Err(within.error(format!("{key} is not defined"))),
        };
        if self.depth == MAX_REFERENCE_DEPTH {
            return Err(within.error(format!("{key} refers to itself, or through too many others")));
        }
        self.depth += 1;
        let pattern = self.pattern(&target.pattern, target)?;
        self.depth -= 1;
        Ok(pattern.0)
    }

    fn text(&mut self, text: &str) -> Vec<Part> {
        self.bytes += text.len();
        vec![Part::Text(text.into())]
    }
}
