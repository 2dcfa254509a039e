//! A link as text: `#/vVERSION/TOOL?input=value&...`. Versions differ only in some defaults.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const FIRST: u32 = 1;
pub const LATEST: u32 = 2;

/// The key that carries a file, and its value where the file was too long.
pub const DATA: &str = "data";
const OMITTED: &str = "omitted";

/// The key that says which tab of the answer the page opens.
const TAB: &str = "tab";

/// Mail and chat programs pass links of this many characters whole.
const LONGEST_DATA: usize = 6000;

/// Text beyond this is not worth compressing: only a file of little but repetition would then fit.
const LONGEST_PACKABLE: usize = 1 << 20;

/// A level of compression.
const TIGHTEST: u8 = 9;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b':')
    .remove(b',')
    .remove(b'/')
    .remove(b'=')
    .remove(b'?');

#[derive(Clone, Debug, PartialEq)]
pub struct StoredLink {
    /// The latest, where the text has none.
    pub version: u32,
    /// Empty for the home tool.
    pub tool: String,
    /// Keys and text, in order. A key may come twice.
    pub pairs: Vec<(String, String)>,
    pub tab: Option<String>,
    pub data: Option<Data>,
}

/// The file that a link was made from.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// zlib, whose checksum shows up damage, in URL-safe base64.
    Packed(String),
    /// It was too long to carry, or could not be made anonymous.
    Omitted,
}

impl StoredLink {
    pub fn new(version: u32, tool: &str, pairs: Vec<(String, String)>, data: Option<Data>) -> Self {
        Self { version, tool: tool.to_owned(), pairs, tab: None, data }
    }

    /// Reads a whole URL or its fragment, as mail and chat programs leave it. `None` if it is not
    /// one of our links, of any version.
    pub fn parse(link: &str) -> Option<Self> {
        let link = link.trim().trim_matches(['<', '>', '"', '\'']).replace("&amp;", "&");
        let fragment = link
            .split_once('#')
            .or_else(|| link.split_once("%23"))
            .map_or(&*link, |(_, fragment)| fragment);
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let path = path.trim_matches('/');
        let mut stored = match path.split_once('/') {
            Some((version, tool)) => {
                Self::new(version.strip_prefix('v')?.parse().ok()?, tool, Vec::new(), None)
            }
            None => Self::new(LATEST, path, Vec::new(), None),
        };
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            // The file comes last, so a link that was cut short may end within its key.
            let bare =
                if DATA.starts_with(pair) && pair.len() > 1 { (DATA, "") } else { (pair, "on") };
            let (key, text) = pair.split_once('=').unwrap_or(bare);
            let [key, text] =
                [key, text].map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
            match (key.as_str(), text.as_str()) {
                (DATA, OMITTED) => stored.data = Some(Data::Omitted),
                (DATA, _) => stored.data = Some(Data::Packed(text)),
                (TAB, _) => stored.tab = Some(text),
                _ => stored.pairs.push((key, text)),
            }
        }
        Some(stored)
    }
}

impl fmt::Display for StoredLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#/v{}/{}", self.version, self.tool)?;
        let data = self.data.as_ref().map(|data| match data {
            Data::Packed(text) => (DATA, text.as_str()),
            Data::Omitted => (DATA, OMITTED),
        });
        let pairs = self.pairs.iter().map(|(key, text)| (key.as_str(), text.as_str()));
        let tab = self.tab.as_deref().map(|tab| (TAB, tab));
        for (place, (key, text)) in pairs.chain(tab).chain(data).enumerate() {
            let separator = if place == 0 { '?' } else { '&' };
            write!(f, "{separator}{key}={}", utf8_percent_encode(text, ESCAPED))?;
        }
        Ok(())
    }
}

impl Data {
    pub fn pack(bytes: &[u8]) -> Self {
        if bytes.len() > LONGEST_PACKABLE {
            return Self::Omitted;
        }
        let text = pack(bytes, TIGHTEST);
        if text.len() <= LONGEST_DATA { Self::Packed(text) } else { Self::Omitted }
    }
}

pub fn pack(bytes: &[u8], level: u8) -> String {
    URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, level))
}

/// `None` if the text is damaged, or unpacks to more than `limit` bytes.
pub fn unpack(text: &str, limit: usize) -> Option<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(
        &URL_SAFE_NO_PAD.decode(text).ok()?,
        limit,
    )
    .ok()
}
