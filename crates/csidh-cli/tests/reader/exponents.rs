//! A list of exponents is read rightly or refused, and never read as another.

use csidh_cli::exponents_vartime;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{config, debris, habits, is_plain};

fn read(file: impl AsRef<[u8]>, degrees: usize, several: bool) -> Result<Vec<Vec<i16>>, String> {
    let odd_primes = (3..).filter(|&n: &u32| (2..n).all(|divisor| n % divisor != 0));
    let read =
        exponents_vartime(file.as_ref(), &Vec::from_iter(odd_primes.take(degrees)), several)?;
    Ok(read.iter().map(|(_, vector)| vector.to_vec()).collect())
}

/// How a program writes vectors.
#[derive(Clone, Copy, Debug)]
struct Form {
    /// What stands before, between and after the exponents of a vector.
    inner: [&'static str; 3],
    /// What stands before, between and after the vectors. A form for one vector has none.
    outer: Option<[&'static str; 3]>,
    /// Whether a long vector is wrapped.
    wraps: bool,
}

const LINES: Option<[&str; 3]> = Some(["", "\n", ""]);

const FORMS: [Form; 14] = [
    // Plain text, a column, and tables.
    Form { inner: ["", " ", ""], outer: None, wraps: true },
    Form { inner: ["", "\n", ""], outer: None, wraps: false },
    Form { inner: ["", " ", " # 3 5 7"], outer: LINES, wraps: false },
    Form { inner: ["", "\t", ""], outer: LINES, wraps: false },
    Form { inner: ["", ",", ""], outer: LINES, wraps: false },
    Form { inner: ["\"", "\";\"", "\";"], outer: LINES, wraps: false },
    // Sage's matrices and vectors.
    Form { inner: ["[", " ", "]"], outer: LINES, wraps: false },
    Form { inner: ["(", ", ", ")"], outer: LINES, wraps: true },
    // numpy's matrices and columns.
    Form { inner: ["[", " ", "]"], outer: Some(["[", "\n ", "]"]), wraps: true },
    Form { inner: ["[[", "]\n [", "]]"], outer: None, wraps: false },
    // `pprint`, Mathematica, and JSON with and without indentation.
    Form { inner: ["[", ",\n  ", "]"], outer: Some(["[", ",\n ", "]"]), wraps: false },
    Form { inner: ["{", ", ", "}"], outer: Some(["{", ", ", "}"]), wraps: true },
    Form { inner: ["[", ",", "]"], outer: Some(["[", ",", "]"]), wraps: false },
    Form {
        inner: ["\t[\n\t\t", ",\n\t\t", "\n\t]"],
        outer: Some(["[\n", ",\n", "\n]"]),
        wraps: false,
    },
];

const SPELLINGS: [fn(i16) -> String; 5] = [
    |e| format!("{e}"),
    |e| format!("{e:+}"),
    |e| format!("{e}.0"),
    |e| format!("{:.18e}", f64::from(e)),
    |e| format!("{e}").replace('-', "\u{2212}"),
];

/// Vectors with an exponent for every degree, and how they are written.
#[derive(Clone, Debug)]
struct Sample {
    vectors: Vec<Vec<i16>>,
    cells: Vec<Vec<String>>,
    form: Form,
    per_line: usize,
    several: bool,
}

impl Sample {
    fn text(&self) -> String {
        let [open, between, close] = self.form.inner;
        let per_line = if self.form.wraps { self.per_line } else { usize::MAX };
        let vectors = Vec::from_iter(self.cells.iter().map(|cells| {
            let lines = Vec::from_iter(cells.chunks(per_line).map(|line| line.join(between)));
            format!("{open}{}{close}", lines.join(&format!("{}\n ", between.trim_end())))
        }));
        let [open, between, close] = self.form.outer.unwrap_or_default();
        format!("{open}{}{close}", vectors.join(between))
    }

    fn read(&self, file: impl AsRef<[u8]>) -> Result<Vec<Vec<i16>>, String> {
        read(file, self.vectors[0].len(), self.several)
    }
}

prop_compose! {
    fn samples()(degrees in 3..40_usize)(
        vectors in vec(vec(prop_oneof![-2..=2_i16, -1000..=1000_i16], degrees), 1..5),
        form in select(&FORMS[..]),
        spell in select(&SPELLINGS[..]),
        per_line in 1..30_usize,
        several in any::<bool>()
    ) -> Sample {
        let several = several && form.outer.is_some();
        let mut vectors = if several { vectors } else { vectors[..1].to_vec() };
        // A first row such as 0, 1, 2 would be refused as a header.
        vectors[0][1] = vectors[0][1].min(0);
        let cells = vectors.iter().map(|row| row.iter().copied().map(spell).collect()).collect();
        Sample { vectors, cells, form, per_line, several }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_form_comes_back(sample in samples(), habits in habits()) {
        // In a table, a tab that indents is an empty field.
        let text = sample.text();
        let has_empty_rows = sample.several && !text.contains(['[', '(', '{']);
        prop_assume!(sample.form.inner[1] != "\t" && !has_empty_rows || habits.indent != "\t");
        let file = habits.save(text.lines().map(str::to_owned));
        prop_assert_eq!(sample.read(file), Ok(sample.vectors.clone()), "{}", text);
    }

    #[test]
    fn a_damaged_cell_is_refused(
        mut sample in samples(),
        row: Index,
        column: Index,
        cell in select(&["", "\"\"", "NaN", "None", "#N/A", "####", "(2)", "0.5", "1.000", "1001", "..."][..]),
    ) {
        let column = column.index(sample.cells[0].len());
        // Only a row that stands alone may be short. There, blanks leave no trace of an empty cell, and
        // neither does the row's end.
        let leaves_no_trace = sample.form.inner[1] == " " || column + 1 == sample.cells[0].len();
        let is_table = sample.form.inner[0].len() + sample.form.inner[2].len() == 0 && sample.cells.len() > 1;
        let is_column = sample.form.inner[1] == "\n";
        prop_assume!(!cell.is_empty() || !leaves_no_trace || is_table || is_column);
        row.get_mut(&mut sample.cells)[column] = cell.to_owned();
        prop_assert!(sample.read(sample.text()).is_err(), "{}", sample.text());
    }

    #[test]
    fn an_index_column_or_a_numbered_header_is_refused(
        sample in samples(),
        mark in select(&[",", ";", "\t", " "][..]),
        from in 0..=1_usize,
        has_title: bool,
    ) {
        let (rows, degrees) = (&sample.cells, sample.cells[0].len());
        let indexed = |rows: &[Vec<String>]| {
            let line = |(row, i): (&Vec<String>, usize)| format!("{i}{mark}{}\n", row.join(mark));
            String::from_iter(rows.iter().zip(from..).map(line))
        };
        let column = Vec::from_iter(rows[0].iter().map(|cell| vec![cell.clone()]));
        let header = Vec::from_iter((from..from + degrees).map(|i| i.to_string())).join(mark);
        let table = Vec::from_iter(rows.iter().map(|row| row.join(mark))).join("\n");
        let title = if has_title { "steps\n" } else { "" };
        for (file, several) in [
            (indexed(&column), false),
            (indexed(rows), true),
            (format!("{from}\n{}", rows[0].join("\n")), false),
            (format!("{header}\n{table}"), true),
        ] {
            prop_assert!(read(format!("{title}{file}"), degrees, several).is_err(), "{}", file);
        }
    }

    #[test]
    fn a_damaged_file_is_never_read_as_another(sample in samples(), at: Index) {
        let text = sample.text();
        let mut damaged = vec![format!("e={text}"), format!("array({text})"), format!(",\n{text}")];
        let brackets = Vec::from_iter(text.match_indices(['[', ']', '(', ')', '{', '}']));
        if !brackets.is_empty() {
            let (at, _) = *at.get(&brackets);
            for other in ["", "[[", "))"] {
                damaged.push(format!("{}{other}{}", &text[..at], &text[at + 1..]));
            }
        }
        if sample.form.outer != LINES && !brackets.is_empty() {
            damaged.push(text.chars().take(at.index(text.chars().count())).collect());
        }
        for file in damaged {
            let read = sample.read(&file);
            prop_assert!(read.is_err() || read.as_ref() == Ok(&sample.vectors), "{}", file);
        }
    }

    #[test]
    fn debris_is_refused_in_plain_words_or_read_within_the_limit(file in debris(), several: bool) {
        prop_assert!(match read(&file, 3, several) {
            Ok(vectors) => vectors.concat().iter().all(|exponent| exponent.abs() <= 1000),
            Err(message) => is_plain(&message),
        }, "{:?}", file);
    }
}

#[track_caller]
fn assert_refused(file: &str, several: bool, cause: &str) {
    let error = read(file, 3, several).err().unwrap_or_default();
    assert!(error.contains(cause), "{file:?}: {error}");
}

#[test]
fn a_fault_in_the_layout_is_refused_with_its_line() {
    for (file, several, cause) in [
        ("\n[1, 2,", false, "line 2 has an unclosed bracket"),
        ("[[1],\n[2]", true, "line 1 has an unclosed bracket"),
        ("1, 2]", false, "line 1 has a bracket with no partner"),
        ("[1,\n2)", false, "line 2 has a bracket with no partner"),
        ("Key(e=[2,\n3,\n4])", false, "line 3 has a bracket with no partner"),
        ("[1, 2]\n[3]", false, "on line 2, may start another vector"),
        ("1 0 2\n1 0 2", false, "on line 2, may start another vector"),
        ("1 0 2 1", false, "on line 1, is one more than the set has degrees"),
        ("[1, 2]\n3", false, "line 2 has text beside a list"),
        ("[1] 1 0 -1", false, "line 1 has text beside a list"),
        ("0 [1, 2]", true, "line 1 has text beside a list"),
        ("array([[1, 0, 2],\n[0, 1, 0]])", true, "line 1 has text beside a list"),
        ("[[1], [], [2]]", true, "exponent 1, on line 1, is empty"),
        ("[1, 0; 0, 1]", true, "on line 1, is not a whole number"),
        ("e = [1, 0]\n[0, 1, 2]", true, "line 1 has text beside a list"),
        ("e=0 +1 +1\n1 0 0", true, "exponent 1, on line 1, is not a whole number"),
        ("e=0 \u{2212}1 \u{2013}1\n1 0 0", true, "exponent 1, on line 1, is not a whole number"),
        ("(2)", false, "line 1 has (N), which may mean -N"),
        ("1,0,0\n,,\n0,1,0", true, "exponent 1, on line 2, is empty"),
        (",l3,l5\n0,1,2,0", true, "on line 2, is one more"),
        ("l5,l3,l7\n1,0,0", false, "line 1 names the degrees out of ascending order"),
        ("0,1,2\n1,-2,1", true, "line 1 looks like a header"),
        ("# steps\n1;2;3\n1;-2;1", true, "line 2 looks like a header"),
        ("7 3 5\n1 -2 1", true, "line 1 looks like a header"),
        ("", false, "no exponents"),
        ("title alone\n# 1", true, "no exponents"),
    ] {
        assert_refused(file, several, cause);
    }
}

#[test]
fn only_a_row_that_stands_alone_may_be_short() {
    for (file, several) in [
        ("1\n-2", false),
        ("e\n\n-2\n1", false),
        ("e\n1 -2", false),
        ("[1,\n-2]", false),
        ("[[1], [-2]]", false),
        ("1\n#NV\n-2", false),
        ("1\n####\n-2", false),
        ("1 -2\n####", false),
        ("1 0 2\n1 -2", true),
        ("[1, 0, 2]\n[1, -2]\n#NV", true),
    ] {
        assert_refused(file, several, "has 2 of 3 exponents");
    }
    assert_eq!(read("[\n[1],\n[1, -2] # two\n]", 3, true), Ok(vec![vec![1], vec![1, -2]]));
    assert_eq!(read("# two\n1, -2,\n", 3, false), Ok(vec![vec![1, -2]]));
    assert_eq!(read("[0, 1, 2]\n[3, 5, 7]", 3, true), Ok(vec![vec![0, 1, 2], vec![3, 5, 7]]));
}

/// Each file has a second fault at its end, which a reader that went on would report.
#[test]
fn reading_stops_at_the_first_fault() {
    assert_refused(&("[".repeat(1000) + "\n)"), false, "line 1 has brackets that nest too deeply");
    assert_refused(&("0\n".repeat(1000) + "x"), false, "exponent 4, on line 4,");
    assert_refused(&("0\n".repeat(1000) + "x"), true, "on line 1 has 1 of 3 exponents");
}

#[test]
fn a_title_is_skipped_before_a_full_vector() {
    for file in
        ["Run 7 of 2026-01-02\n1 0 2", "e[0],e[1],e[2]\n1,0,2", "Report,,\n\n,l3,l5,l7\n1,0,2\n"]
    {
        for several in [false, true] {
            assert_eq!(read(file, 3, several), Ok(vec![vec![1, 0, 2]]), "{file:?}");
        }
    }
}

#[test]
fn doubtful_exponents_are_refused_with_their_place() {
    let (not_whole, empty, beyond) = ("is not a whole", "is empty", "is beyond the limit of -1000");
    let cases = [
        ("1 2 x", 1, 3, not_whole),
        ("1\n2.5", 2, 2, not_whole),
        ("[1,\n2.5\n]", 2, 2, not_whole),
        ("1.000", 1, 1, not_whole),
        ("1'000", 1, 1, not_whole),
        ("1,000", 1, 2, not_whole),
        ("1,00\n-2,00", 1, 2, not_whole),
        ("1\u{202f}000", 1, 2, not_whole),
        ("1,0;-2,0", 1, 1, not_whole),
        ("1,0E+00;-2,0E+00", 1, 1, not_whole),
        ("1,0\t-2,0", 1, 1, not_whole),
        ("\"1,0\",\"2,0\"", 1, 1, not_whole),
        ("1 - 2", 1, 2, not_whole),
        ("1 --2", 1, 2, not_whole),
        ("l 2 3\n4", 1, 1, not_whole),
        ("1\nend", 2, 2, not_whole),
        ("NaN\n2", 1, 1, not_whole),
        ("1 #DIV/0! 2", 1, 2, not_whole),
        ("1\t####\t1", 1, 2, not_whole),
        ("####\t0\t1", 1, 1, not_whole),
        ("1,####,1", 1, 2, not_whole),
        ("1,#¡VALOR!,1", 1, 2, not_whole),
        ("#NV;1;1", 1, 1, not_whole),
        ("1 25e-1", 1, 2, not_whole),
        ("1,,2", 1, 2, empty),
        ("1\t\t1", 1, 2, empty),
        ("\t-2\t1", 1, 1, empty),
        ("1\n\"\"\n2", 2, 2, empty),
        (",\n-2\n1", 1, 1, empty),
        (",1", 1, 1, empty),
        ("1,,\n2", 1, 2, empty),
        ("0 -1001", 1, 2, beyond),
        ("65537", 1, 1, beyond),
        ("-32768", 1, 1, beyond),
    ];
    for (file, line, place, fault) in cases {
        assert_refused(file, false, &format!("exponent {place}, on line {line}, {fault}"));
    }
}

#[test]
fn exponents_as_people_and_programs_write_them() {
    for file in [
        "(1, -20)",
        "1.0 -20.0",
        "[  1. -20.]",
        "[1; -20]",
        "((1,), (-20,))",
        "e = [\n1,\n-20\n]",
        "{\n  \"exponents\": [\n    1,\n    -20\n  ]\n}",
        "1.000e+00\n-2.000E+01",
        "```json\n[+1,\n-20\n]\n```",
        "[\n\t1,\n\t-20\n]",
        "\t1 -20",
        "1\t-20\t\n",
        "\n1\n\n-20\n\n",
        "#steps\n1 -20",
        "1\n#next\n-20",
        "## Steps\n1, # 3, 5\n-20 # 7",
    ] {
        assert_eq!(read(file, 2, false), Ok(vec![vec![1, -20]]), "{file:?}");
    }
}
