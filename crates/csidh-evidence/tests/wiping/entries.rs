//! Finds the library's public functions that handle a secret, by parsing its source.
//!
//! A type is secret if it implements `ZeroizeOnDrop` or has a secret field. A function handles a
//! secret if its signature or its `impl` line names such a type or a random generator. That also
//! finds the decoders, which take plain bytes but return a secret type.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use quote::ToTokens;
use syn::{Block, ImplItem, Item, ItemImpl, Signature, TraitItem, Visibility};

/// Methods that need no case, mostly because they only lend out a secret or return a public field.
/// A clone is the caller's own copy, and `tests/library/secrets.rs` checks `drop` and `fmt`.
const EXEMPT_METHODS: &[&str] = &[
    "as_bytes",
    "as_ref",
    "as_slice",
    "as_str",
    "clone",
    "curve",
    "deref",
    "drop",
    "encapsulation_key",
    "evaluator",
    "fmt",
    "key_space",
    "kind",
    "secret_key",
    "set",
    "u",
    "x",
];

/// Functions that compute only on public keys, or on a curve that their documentation says is public.
const PUBLIC_CURVES: &[&str] = &[
    "PublicKey<P>::try_from<&Curve<P>>",
    "PublicKey<P>::to_pem",
    "circl::public_key_to_bytes",
    "hazmat::Curve<P>::base",
    "hazmat::Curve<P>::from<&PublicKey<P>>",
    "hazmat::Curve<P>::from_bytes_batch",
    "hazmat::Curve<P>::from_minus_form",
    "hazmat::FullTorsionCurve<P>::new",
    "hazmat::TwoTorsionCurve<P>::find",
    "hazmat::TwoTorsionCurve<P>::new",
    "hazmat::prime",
    "highctidh::public_key_to_bytes",
    "hybrid::PublicKey<P>::to_bytes",
    "hybrid::PublicKey<P>::to_pem",
    "hybrid::SecretKey<P>::public_key",
];

/// Functions that cannot be measured here, and so must call `wiping` in their own body.
const CHECKED_IN_THE_SOURCE: &[&str] = &[
    // These take a secret by value, and the caller's own copy would be reported as left behind.
    "SecretKey<P>::try_from<BlindingKey<P>>",
    "hazmat::Exponents<P>::with_evaluator",
    // These need another set or feature.
    "hazmat::Curve<P>::count_operations",
    "hazmat::Curve<P>::to_minus_form",
    "hazmat::FullTorsionCurve<P>::act",
];

/// A public function that handles a secret.
pub(crate) struct Entry {
    /// The full name, such as `hazmat::Exponents<P>::new`. A method of a generic trait also gets
    /// the trait's parameter, as in `BlindingKey<P>::from<&SecretKey<P>>`.
    name: String,
    function: String,
    calls_wiping: bool,
}

/// An item, with the prefix of the public module that it belongs to.
type Placed = (String, Item);

pub(crate) fn of_the_library() -> Vec<Entry> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let mut items = Vec::new();
    for path in fs::read_dir(source).unwrap().map(|entry| entry.unwrap().path()) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        // Its callers wipe the stack, and the tests of the program and of libcsidh check that.
        if module == "__shared" {
            continue;
        }
        let is_public = root.contains(&format!("pub mod {module};"));
        read(&path, &if is_public { format!("{module}::") } else { String::new() }, &mut items);
    }
    find(&items)
}

/// Describes each entry that lacks a check, and each check or exemption that lacks an entry.
pub(crate) fn faults(entries: &[Entry], checked: &BTreeSet<&str>) -> Vec<String> {
    let uncovered = entries.iter().filter(|entry| !entry.is_covered(checked));
    let named = checked.iter().chain(PUBLIC_CURVES).chain(CHECKED_IN_THE_SOURCE);
    let stale = named.filter(|&&name| entries.iter().all(|entry| entry.name != name));
    let uncovered = uncovered.map(|entry| format!("{} has no case in this test", entry.name));
    uncovered.chain(stale.map(|name| format!("{name} is not in the library"))).collect()
}

impl Entry {
    fn is_covered(&self, checked: &BTreeSet<&str>) -> bool {
        let name = self.name.as_str();
        checked.contains(name)
            || self.function.contains("vartime")
            || EXEMPT_METHODS.contains(&self.function.as_str())
            || PUBLIC_CURVES.contains(&name)
            || CHECKED_IN_THE_SOURCE.contains(&name) && self.calls_wiping
    }
}

fn read(path: &Path, prefix: &str, items: &mut Vec<Placed>) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| read(&entry.unwrap().path(), prefix, items));
    } else {
        place(syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items, prefix, items);
    }
}

fn place(parsed: Vec<Item>, prefix: &str, items: &mut Vec<Placed>) {
    for item in parsed {
        match item {
            Item::Mod(module) => place(module.content.unwrap_or_default().1, prefix, items),
            Item::Macro(_) => panic!("a macro in the library could hide a function from this test"),
            item => items.push((prefix.to_owned(), item)),
        }
    }
}

fn find(items: &[Placed]) -> Vec<Entry> {
    let secret = secret_types(items);
    let mut entries = Vec::new();
    let mut add = |name: String, context: &str, signature: &Signature, body: &Block| {
        if mentions(&format!("{context} {}", text(signature)), &secret) {
            let calls_wiping = words(&text(body)).any(|word| word == "wiping");
            entries.push(Entry { name, function: signature.ident.to_string(), calls_wiping });
        }
    };
    for (prefix, item) in items {
        match item {
            Item::Fn(free) if is_public(&free.vis) => {
                add(format!("{prefix}{}", free.sig.ident), "", &free.sig, &free.block);
            }
            Item::Trait(declared) if is_public(&declared.vis) => {
                for member in &declared.items {
                    let TraitItem::Fn(method) = member else { continue };
                    let Some(body) = &method.default else { continue };
                    let name = format!("{prefix}{}::{}", declared.ident, method.sig.ident);
                    add(name, "", &method.sig, body);
                }
            }
            Item::Impl(block) if !is_internal(block, items) => {
                let owner = text(&block.self_ty);
                let of_trait = block.trait_.as_ref().and_then(|(path, _)| path.segments.last());
                let parameters = of_trait.map_or(String::new(), |name| text(&name.arguments));
                for member in &block.items {
                    let ImplItem::Fn(method) = member else { continue };
                    if of_trait.is_some() || is_public(&method.vis) {
                        let name = format!("{prefix}{owner}::{}{parameters}", method.sig.ident);
                        let context = format!("{owner} {parameters}");
                        add(name.replace(' ', ""), &context, &method.sig, &method.block);
                    }
                }
            }
            _ => {}
        }
    }
    entries
}

fn secret_types(items: &[Placed]) -> BTreeSet<String> {
    let mut secret = BTreeSet::from(["CryptoRng", "TryCryptoRng", "Zeroizing"].map(String::from));
    loop {
        let found = items.iter().filter_map(|(_, item)| match item {
            Item::Impl(block) => {
                let (implemented, _) = block.trait_.as_ref()?;
                text(implemented).ends_with("ZeroizeOnDrop").then(|| type_name(block))
            }
            Item::Struct(declared) => {
                let is_secret = declared.fields.iter().any(|f| mentions(&text(&f.ty), &secret));
                is_secret.then(|| declared.ident.to_string())
            }
            _ => None,
        });
        let found = BTreeSet::from_iter(found);
        if found.is_subset(&secret) {
            return secret;
        }
        secret.extend(found);
    }
}

/// Whether an item is public. The lint `unreachable_pub` ensures that every `pub` item really is.
fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Whether an `impl` block is for a private struct or implements the KEM's sealed trait. The
/// functions of that trait are only helpers of public functions that wipe the stack.
fn is_internal(block: &ItemImpl, items: &[Placed]) -> bool {
    let name = type_name(block);
    let public = items.iter().filter_map(|(_, item)| match item {
        Item::Struct(declared) if declared.ident == name => Some(is_public(&declared.vis)),
        _ => None,
    });
    let is_sealed = block.trait_.as_ref().is_some_and(|(path, _)| path.is_ident("Recipient"));
    is_sealed || public.max() == Some(false)
}

fn type_name(block: &ItemImpl) -> String {
    let owner = text(&block.self_ty);
    words(owner.split('<').next().unwrap()).last().unwrap().to_owned()
}

fn text(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn mentions(text: &str, types: &BTreeSet<String>) -> bool {
    words(text).any(|word| types.contains(word))
}

#[test]
fn planted_functions_are_noticed() {
    let source = "
        pub struct Key([u8; 32]);
        impl ZeroizeOnDrop for Key {}
        pub struct Holder(Key);
        pub struct Open(u8);
        impl Key {
            pub fn checked(&self) {}
            pub fn method(&self) {}
            pub(crate) fn helper(&self) {}
        }
        impl Holder { pub fn decode(bytes: &[u8]) -> Self {} }
        impl Open { pub fn harmless(&self) {} }
        impl TryFrom<&Key> for Open { fn try_from(key: &Key) -> Result<Self, ()> {} }
        pub fn draw(rng: &mut impl CryptoRng) {}
    ";
    let mut items = Vec::new();
    place(syn::parse_file(source).unwrap().items, "", &mut items);
    let (entries, checked) = (find(&items), BTreeSet::from(["Key::checked"]));
    let uncovered = entries.iter().filter(|entry| !entry.is_covered(&checked));
    let names = Vec::from_iter(uncovered.map(|entry| entry.name.as_str()));
    assert_eq!(names, ["Key::method", "Holder::decode", "Open::try_from<&Key>", "draw"]);
}
