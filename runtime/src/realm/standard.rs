//! The ids of a realm's standard objects.

macro_rules! standards {
    ($($name:ident)*) => {
        /// One of the intrinsic objects (6.1.7.4). Each is made when it is first needed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Standard {
            /// The global object.
            Global,
            /// The functions that self-hosted built-ins call as `$name`. Scripts never see it.
            Helpers,
            $($name,)*
        }

        impl Standard {
            pub(super) const COUNT: usize =
                [Self::Global, Self::Helpers, $(Self::$name,)*].len();
        }
    };
}

standards! {
    Object ObjectPrototype Function FunctionPrototype Array ArrayPrototype Boolean BooleanPrototype
    Number NumberPrototype String StringPrototype Symbol SymbolPrototype BigInt BigIntPrototype
    Date DatePrototype RegExp RegExpPrototype Promise PromisePrototype Proxy Reflect Math Json

    Error ErrorPrototype AggregateError AggregateErrorPrototype EvalError EvalErrorPrototype
    RangeError RangeErrorPrototype ReferenceError ReferenceErrorPrototype SuppressedError SuppressedErrorPrototype
    SyntaxError SyntaxErrorPrototype TypeError TypeErrorPrototype UriError UriErrorPrototype

    Map MapPrototype Set SetPrototype WeakMap WeakMapPrototype WeakSet WeakSetPrototype WeakRef WeakRefPrototype
    FinalizationRegistry FinalizationRegistryPrototype
    DisposableStack DisposableStackPrototype AsyncDisposableStack AsyncDisposableStackPrototype

    SharedArrayBuffer SharedArrayBufferPrototype Atomics
    ArrayBuffer ArrayBufferPrototype DataView DataViewPrototype TypedArray TypedArrayPrototype
    Int8Array Int8ArrayPrototype Uint8Array Uint8ArrayPrototype Uint8ClampedArray Uint8ClampedArrayPrototype
    Int16Array Int16ArrayPrototype Uint16Array Uint16ArrayPrototype Int32Array Int32ArrayPrototype
    Uint32Array Uint32ArrayPrototype Float16Array Float16ArrayPrototype Float32Array Float32ArrayPrototype
    Float64Array Float64ArrayPrototype BigInt64Array BigInt64ArrayPrototype BigUint64Array BigUint64ArrayPrototype

    Iterator IteratorPrototype IteratorHelperPrototype WrapForValidIteratorPrototype ArrayIteratorPrototype
    StringIteratorPrototype RegExpStringIteratorPrototype MapIteratorPrototype SetIteratorPrototype
    AsyncIteratorPrototype AsyncFromSyncIteratorPrototype

    GeneratorFunction GeneratorFunctionPrototype GeneratorPrototype AsyncFunction AsyncFunctionPrototype
    AsyncGeneratorFunction AsyncGeneratorFunctionPrototype AsyncGeneratorPrototype

    Intl Collator CollatorPrototype DateTimeFormat DateTimeFormatPrototype DisplayNames DisplayNamesPrototype
    DurationFormat DurationFormatPrototype ListFormat ListFormatPrototype Locale LocalePrototype
    NumberFormat NumberFormatPrototype PluralRules PluralRulesPrototype RelativeTimeFormat RelativeTimeFormatPrototype
    Segmenter SegmenterPrototype SegmentsPrototype SegmentIteratorPrototype

    Temporal TemporalNow Duration DurationPrototype Instant InstantPrototype PlainDate PlainDatePrototype
    PlainDateTime PlainDateTimePrototype PlainMonthDay PlainMonthDayPrototype PlainTime PlainTimePrototype
    PlainYearMonth PlainYearMonthPrototype ZonedDateTime ZonedDateTimePrototype

    CallSitePrototype

    Eval ParseFloat ParseInt ThrowTypeError ArrayValues ArrayToString ObjectToString
}
