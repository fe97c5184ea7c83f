//! Lists of exponents, in the grammar that `docs/cli.md` states. This is not constant-time.
//!
//! The count is the check: a cell that is lost or added leaves a vector of the wrong length.

use zeroize::Zeroizing;

/// Each bracket at an even index is closed by the next.
const BRACKETS: [char; 6] = ['[', ']', '(', ')', '{', '}'];
const SIGNS: [char; 4] = ['+', '-', '\u{2212}', '\u{2013}'];
const MISSING: [&str; 6] = ["nan", "na", "n/a", "inf", "null", "none"];

/// A refusal names the line and the cause, and repeats no number of the file.
type Result<T = ()> = std::result::Result<T, String>;

#[derive(Default)]
pub struct Vectors {
    values: Zeroizing<Vec<i16>>,
    /// The line and the length of each vector.
    shapes: Vec<(u32, u16)>,
}

impl Vectors {
    /// Yields the line and the exponents of each vector.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[i16])> + Clone {
        let mut rest = &self.values[..];
        self.shapes.iter().map_while(move |&(at, len)| Some((at, rest.split_off(..len.into())?)))
    }
}

/// An innermost list, or else a line.
struct Row<'a> {
    text: &'a str,
    at: u32,
    is_list: bool,
    /// Whether it is a list on one line, or the only line, so that no cell can be lost unseen.
    is_alone: bool,
}

/// Reads one vector, or `several`, for a set with these degrees.
pub fn exponents_vartime(file: &[u8], degrees: &[u32], several: bool) -> Result<Vectors> {
    let (body, has_title) = without_titles(&crate::text::normalize_vartime(file), degrees)?;
    let (mut read, full) = (Vectors::default(), degrees.len());
    let (mut short, mut len, mut rows) = (None, 0, 0);
    // A vector that grew would leave copies behind.
    read.values.reserve(if several { body.len() / 2 } else { full + 1 });

    for_each_row(&body, |row| {
        if several {
            short.take().map_or(Ok(()), Err)?;
            len = 0;
        } else if !row.is_list && row.text.trim().is_empty() {
            return Ok(());
        } else {
            read.shapes.clear();
        }
        rows += 1;
        for (field, at) in fields(&row) {
            len += 1;
            let fault = |why| format!("exponent {len}, on line {}, {why}", at());
            read.values.push(number(field).map_err(fault)?);
            if !several && rows > 1 && (len == full + 1 || row.is_list && len > rows) {
                return Err(fault("may start another vector; if so, add --each-line"));
            } else if len > full {
                return Err(fault("is one more than the set has degrees"));
            }
        }
        read.shapes.push((row.at, len as u16));

        let first = || read.values.iter().map(|&value| value as u32);
        let counts = || [0, 1].iter().any(|&from| first().eq(from..from + full as u32));
        if rows == 1 && !row.is_list && !row.is_alone && (counts() || lists_all(first(), degrees)) {
            return Err(format!("line {} looks like a header; if not, put rows in [ ]", row.at));
        }
        let may_be_short = row.is_alone && !has_title && (several || rows == 1);
        short = (len < full && !may_be_short).then(|| {
            let rule = "a short one must be a list in brackets on one line, with no title";
            format!("the vector on line {} has {len} of {full} exponents; {rule}", row.at)
        });
        Ok(())
    })?;
    let empty = || (rows == 0).then(|| "holds no exponents; write 0 for no steps".into());
    short.or_else(empty).map_or(Ok(read), Err)
}

/// Whether these numbers are the degrees, in any order.
fn lists_all(numbers: impl Iterator<Item = u32> + Clone, degrees: &[u32]) -> bool {
    numbers.clone().count() == degrees.len()
        && degrees.iter().all(|&degree| numbers.clone().any(|number| number == degree))
}

/// Empties comments, fences and titles, and tells whether there was a title.
fn without_titles(text: &str, degrees: &[u32]) -> Result<(Zeroizing<String>, bool)> {
    let mut body = Zeroizing::new(String::with_capacity(text.len() + 1));
    let (mut has_title, mut has_begun) = (false, false);
    for (line, at) in text.lines().zip(1..) {
        let (before, after) = line.split_once('#').unwrap_or((line, ""));
        let rest = after.strip_prefix('#').filter(|_| before.trim().is_empty()).unwrap_or(after);
        let line = if rest.starts_with(|c| c != ' ') { line } else { before.trim_end_matches(' ') };
        let line = if line.trim_start().starts_with("```") { "" } else { line };
        if is_title(line, has_begun) {
            has_title |= line.contains(|c: char| c.is_alphanumeric() || c == '#');
            let named = line.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
            if lists_all(named.clone(), degrees) && !named.is_sorted() {
                return Err(format!("line {at} names the degrees out of ascending order"));
            }
            // A title such as `e = [` opens the first list.
            let is_odd = line.matches(BRACKETS).count() % 2 == 1 || line.ends_with('[');
            body.extend(line.matches(BRACKETS).filter(|_| is_odd));
        } else {
            has_begun |= !line.is_empty();
            body.push_str(line);
        }
        body.push('\n');
    }
    Ok((body, has_title))
}

/// A title hides no row of values. `#word` may be a spreadsheet's error, so it is no comment.
fn is_title(line: &str, has_begun: bool) -> bool {
    let is_number = |word: &str| word.trim_start_matches(SIGNS).starts_with(char::is_numeric);
    let is_mark = |c: char| !c.is_alphanumeric() && !"_/".contains(c);
    let mut words = line.split(is_mark).filter(|word| !word.is_empty());
    let cells = line.split(|c| " \t,;\"'".contains(c)).filter(|cell| !cell.is_empty());
    let mut pairs = cells.clone().zip(cells.clone().skip(1));
    let is_name = !has_begun
        && cells.count() > 0
        && !line.contains('#')
        && !words.clone().next().is_some_and(is_number)
        && !words.any(|word| MISSING.iter().any(|name| word.eq_ignore_ascii_case(name)));
    (is_name || line.trim_start().starts_with('#') && !line.contains([',', ';', '\t']))
        && !pairs.any(|(a, b)| a.rsplit(is_mark).next().is_some_and(is_number) && is_number(b))
}

fn for_each_row(body: &str, mut take: impl FnMut(Row<'_>) -> Result) -> Result {
    if !body.contains(BRACKETS) {
        let mut lines = body.lines().zip(1..).filter(|(line, _)| !line.is_empty());
        let is_alone = lines.clone().nth(1).is_none();
        return lines.try_for_each(|(text, at)| take(Row { text, at, is_list: false, is_alone }));
    }
    let (mut due, mut has_opened, mut end) = (Vec::new(), false, 1);
    // Each piece ends with a bracket, or with the end of the last line.
    for piece in body.split_inclusive(BRACKETS) {
        let ((text, mark), at) = (piece.split_at(piece.len() - 1), end);
        end = line_after(text, at);
        let fault = |at, why| Err(format!("line {at} has {why}"));
        let kind = BRACKETS.iter().position(|&bracket| mark.starts_with(bracket));
        let closes = kind.is_some_and(|kind| kind % 2 == 1);
        if closes && due.pop().map(|(closer, _)| closer) != kind {
            return fault(end, "a bracket with no partner");
        } else if let (None, Some(&(_, at))) = (kind, due.last()) {
            return fault(at, "an unclosed bracket");
        } else if has_opened && mark == ")" && text.trim().parse::<u32>().is_ok() {
            return fault(end, "(N), which may mean -N");
        } else if has_opened && closes {
            take(Row { text, at, is_list: true, is_alone: at == end })?;
        } else if let Some(i) = text.find(|c| !" \t\n,;".contains(c)) {
            return fault(line_after(&text[..i], at), "text beside a list");
        } else if due.len() > 16 {
            return fault(end, "brackets that nest too deeply");
        }
        has_opened = !closes;
        due.extend(kind.filter(|_| has_opened).map(|kind| (kind + 1, end)));
    }
    Ok(())
}

fn line_after(text: &str, first: u32) -> u32 {
    first + text.matches('\n').count() as u32
}

/// Splits a row at its one kind of separator, which may also end it. Each field can tell its line.
fn fields<'a>(
    &Row { text, at, is_list, .. }: &Row<'a>,
) -> impl Iterator<Item = (&'a str, impl Fn() -> u32)> {
    let marks = if is_list { ";," } else { ";\t," };
    let mark = marks.chars().find(|&mark| text.trim_start().contains(mark));
    let row = if is_list { text.trim_end() } else { text };
    let fields = row.split_terminator(move |c: char| mark.map_or(c.is_whitespace(), |m| c == m));
    let fields = fields.filter(move |field| mark.is_some() || !field.is_empty());
    fields.chain(row.trim().is_empty().then_some(row)).map(move |field| {
        let end = field.as_ptr().addr() - text.as_ptr().addr() + field.trim_end().len();
        (field.trim(), move || line_after(&text[..end], at))
    })
}

/// Parses a whole number, which may be quoted. `1.000` and `01` may be parts of a larger one.
fn number(field: &str) -> std::result::Result<i16, &'static str> {
    let unquoted = |quote| field.strip_prefix(quote)?.strip_suffix(quote);
    let word = unquoted("\"").or(unquoted("'")).unwrap_or(field);
    let negated = word.strip_prefix(&SIGNS[1..]);
    let digits = negated.or(word.strip_prefix('+')).unwrap_or(word);
    let is_doubtful = word.ends_with(".000") || matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_plain = digits.starts_with(|c: char| c.is_ascii_digit()) && !is_doubtful;
    match digits.parse::<f64>().ok().filter(|size| is_plain && size.fract() == 0.0) {
        Some(size @ ..=1000.0) => Ok(if negated.is_some() { -size } else { size } as i16),
        Some(_) => Err("is beyond the limit of -1000 to 1000"),
        None if word.is_empty() => Err("is empty; write 0 for no steps"),
        None => Err("is not a whole number"),
    }
}
