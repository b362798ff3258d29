//! `Intl.Segmenter` (19).

use std::ops::Range;
use std::sync::Arc;

use fanjet_builtins::receiver;
use fanjet_runtime::{
    Args, Backup, Chars, DataObject, Definition, JsResult, JsString, Member, Standard, Trace, Value, Vm,
};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

use crate::locale::{Resolved, locale_list};
use crate::options::Options;
use crate::record::{Field, record};
use crate::service::{self, Service};

pub const DEFINITIONS: &[Definition] = &[
    service::constructor::<Segmenter>(),
    service::prototype::<Segmenter>(&[
        service::resolved_options::<Segmenter>(),
        Member::method("segment", 1, segment),
        Member::tag("Intl.Segmenter"),
    ]),
    Definition::object(
        Standard::SegmentsPrototype,
        &[Member::method("containing", 1, containing), Member::method("[Symbol.iterator]", 0, iterate)],
    ),
    Definition::object(
        Standard::SegmentIteratorPrototype,
        &[Member::method("next", 0, next), Member::tag("Segmenter String Iterator")],
    )
    .inherits(Standard::IteratorPrototype),
];

keywords! {
    enum Granularity { Grapheme = "grapheme", Word = "word", Sentence = "sentence" }
}

struct Segmenter {
    locale: Resolved,
    granularity: Granularity,
}

impl Service for Segmenter {
    const NAME: &str = "Segmenter";
    const CONSTRUCTOR: Standard = Standard::Segmenter;
    const PROTOTYPE: Standard = Standard::SegmenterPrototype;

    /// 19.1.1 Intl.Segmenter
    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>> {
        let locale = Resolved::new(&locale_list(vm, locales)?);
        let options = Options::strict(vm, options)?;
        options.matcher(vm)?;
        Ok(Arc::new(Self { locale, granularity: options.keyword(vm, "granularity")?.unwrap_or(Granularity::Grapheme) }))
    }

    fn resolved_options(&self) -> Field {
        record! { "locale": self.locale.tag(), "granularity": self.granularity }
    }
}

/// Where a segment ends, and whether it is like a word.
#[derive(Clone, Copy)]
struct Boundary {
    end: u32,
    is_word_like: bool,
}

/// A string, and the boundaries that have been found in it so far.
#[derive(Trace)]
#[trace(backup = Backup::needless, external_size = Self::size)]
struct Segments {
    string: JsString,
    #[trace(skip)]
    granularity: Granularity,
    #[trace(skip)]
    boundaries: Vec<Boundary>,
}

impl Segments {
    fn size(&self) -> usize {
        size_of_val(self.boundaries.as_slice())
    }
}

#[derive(Clone, Trace)]
#[trace(backup = Backup::copy)]
struct SegmentIterator {
    segments: DataObject<Segments>,
    position: usize,
}

/// The first few boundaries after `start`, which is one itself.
fn boundaries_after(text: Chars<'_>, start: usize, granularity: Granularity) -> Vec<Boundary> {
    const BATCH: usize = 256;
    let boundary = |end: usize, is_word_like| Boundary { end: (start + end) as u32, is_word_like };
    macro_rules! search {
        ($segment:ident, $text:expr) => {
            match granularity {
                Granularity::Grapheme => {
                    let ends = GraphemeClusterSegmenter::new().$segment($text);
                    ends.skip(1).take(BATCH).map(|end| boundary(end, false)).collect()
                }
                Granularity::Sentence => {
                    let ends = SentenceSegmenter::new(Default::default()).$segment($text);
                    ends.skip(1).take(BATCH).map(|end| boundary(end, false)).collect()
                }
                Granularity::Word => {
                    let ends = WordSegmenter::new_auto(Default::default()).$segment($text).iter_with_word_type();
                    // A script with no spaces is divided a run at a time, so a batch ends only between words.
                    let mut found = Vec::new();
                    for (end, kind) in ends.skip(1) {
                        found.push(boundary(end, kind.is_word_like()));
                        if found.len() >= BATCH && !kind.is_word_like() {
                            break;
                        }
                    }
                    found
                }
            }
        };
    }
    match text.slice(start..text.len()) {
        Chars::Latin1(bytes) => search!(segment_latin1, bytes),
        Chars::Utf16(units) => search!(segment_utf16, units),
    }
}

/// 19.8.1 FindBoundary in both directions, for an `index` within the string.
fn find(vm: &mut Vm, segments: DataObject<Segments>, index: usize) -> JsResult<(Range<usize>, bool)> {
    let &Segments { string, granularity, .. } = segments.data(vm);
    loop {
        let known = &segments.data(vm).boundaries;
        let position = known.partition_point(|boundary| boundary.end as usize <= index);
        let start = position.checked_sub(1).map_or(0, |before| known[before].end as usize);
        if let Some(boundary) = known.get(position) {
            return Ok((start..boundary.end as usize, boundary.is_word_like));
        }
        let mut more = boundaries_after(string.chars(vm), start, granularity);
        if more.is_empty() {
            more.push(Boundary { end: string.len() as u32, is_word_like: false });
        }
        vm.charge(size_of_val(more.as_slice()))?;
        segments.data_mut(vm).boundaries.extend(more);
        vm.poll()?;
    }
}

/// 19.7.1 CreateSegmentDataObject, for the segment at `index`. It also tells where that ends.
fn segment_data(vm: &mut Vm, segments: DataObject<Segments>, index: usize) -> JsResult<(Value, usize)> {
    let &Segments { string, granularity, .. } = segments.data(vm);
    let (range, is_word_like) = find(vm, segments, index)?;
    let segment = string.substring(vm, range.clone());
    let data = vm.new_object();
    data.create_data_property(vm, "segment", segment)?;
    data.create_data_property(vm, "index", range.start)?;
    data.create_data_property(vm, "input", string)?;
    if granularity == Granularity::Word {
        data.create_data_property(vm, "isWordLike", is_word_like)?;
    }
    Ok((data.into(), range.end))
}

/// 19.3.3 Intl.Segmenter.prototype.segment
fn segment(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let granularity = service::this::<Segmenter>(vm, args)?.granularity;
    let string = args.get(0).to_string(vm)?;
    let prototype = vm.standard(Standard::SegmentsPrototype);
    Ok(vm.new_data_object(prototype, Segments { string, granularity, boundaries: Vec::new() }).into())
}

/// 19.5.2.1 %IntlSegmentsPrototype%.containing
fn containing(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let segments = receiver::<Segments>(vm, args)?;
    let index = args.get(0).to_integer_or_infinity(vm)?;
    if index < 0.0 || index >= segments.data(vm).string.len() as f64 {
        return Ok(Value::UNDEFINED);
    }
    Ok(segment_data(vm, segments, index as usize)?.0)
}

/// 19.5.2.2 %IntlSegmentsPrototype%[Symbol.iterator]
fn iterate(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let segments = receiver::<Segments>(vm, args)?;
    let prototype = vm.standard(Standard::SegmentIteratorPrototype);
    Ok(vm.new_data_object(prototype, SegmentIterator { segments, position: 0 }).into())
}

/// 19.6.2.1 %IntlSegmentIteratorPrototype%.next
fn next(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let iterator = receiver::<SegmentIterator>(vm, args)?;
    let &SegmentIterator { segments, position } = iterator.data(vm);
    if position >= segments.data(vm).string.len() {
        return Ok(vm.iterator_result(Value::UNDEFINED, true));
    }
    let (data, end) = segment_data(vm, segments, position)?;
    iterator.data_mut(vm).position = end;
    Ok(vm.iterator_result(data, false))
}
