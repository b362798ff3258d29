//! Macros for the members that several types have. The types of temporal_rs name their methods alike, but share no
//! traits.

/// A member whose receiver holds a `$type`, and whose body gives an [`Output`](crate::output::Output).
macro_rules! member {
    ($make:ident($($head:expr),*), $type:ty, |$vm:ident, $this:ident, $args:ident| $body:expr) => {
        fanjet_runtime::Member::$make($($head,)* |$vm, $args| {
            let $this = crate::slots::this_slots::<$type>($vm, $args)?;
            let output = $body;
            crate::output::Output::into_value(output, $vm)
        })
    };
}

macro_rules! method {
    ($name:literal, $length:literal, |$this:ident: $type:ty| $body:expr) => {
        member!(method($name, $length), $type, |vm, $this, args| $body)
    };
    ($name:literal, $length:literal, |$this:ident: $type:ty, $vm:ident, $args:ident| $body:expr) => {
        member!(method($name, $length), $type, |$vm, $this, $args| $body)
    };
}

macro_rules! getter {
    ($name:literal, |$this:ident: $type:ty| $body:expr) => {
        member!(getter($name), $type, |vm, $this, args| $body)
    };
}

/// More members for the prototype of `$type`.
macro_rules! members {
    ($type:ty, [$($member:expr),* $(,)?]) => {
        fanjet_runtime::Definition::extend(<$type as crate::Kind>::PROTOTYPE, &[$($member),*])
    };
}

/// Getters that each return what one method of `$type` does.
macro_rules! getters {
    ($type:ty: $($name:literal $method:ident),* $(,)?) => {
        members!($type, [$(getter!($name, |this: $type| this.$method())),*])
    };
}

/// The constructor, with `from`. `$construct` makes the slots from the arguments.
macro_rules! constructor {
    ($type:ident, $length:literal, $construct:expr $(, compare: $compare:expr)?) => {
        fanjet_runtime::Definition::constructor(
            fanjet_runtime::Standard::$type,
            fanjet_runtime::Builtin::constructor(stringify!($type), $length, |vm, args| {
                args.require_new(vm)?;
                let slots: $type = $construct(vm, args)?;
                crate::slots::new_object(vm, slots, args.new_target).map(Into::into)
            }),
            <$type as crate::Kind>::PROTOTYPE,
            &[
                fanjet_runtime::Member::method("from", 1, crate::types::from::<$type>),
                $(fanjet_runtime::Member::method("compare", 2, $compare),)?
            ],
        )
        .hidden()
    };
}

/// The prototype, with the members that every type has.
macro_rules! prototype {
    ($type:ident) => {
        fanjet_runtime::Definition::prototype(
            <$type as crate::Kind>::PROTOTYPE,
            fanjet_runtime::Standard::$type,
            &[
                method!("toJSON", 0, |this: $type| crate::TemporalValue::from(this).text()),
                fanjet_runtime::Member::method("valueOf", 0, crate::types::value_of::<$type>),
                fanjet_runtime::Member::tag(<$type as crate::Kind>::TAG),
            ],
        )
    };
}

macro_rules! year_and_month_getters {
    ($type:ty) => {
        getters!($type:
            "era" era, "eraYear" era_year, "year" year, "month" month, "monthCode" month_code,
            "daysInMonth" days_in_month, "daysInYear" days_in_year, "monthsInYear" months_in_year,
            "inLeapYear" in_leap_year,
        )
    };
}

macro_rules! day_getters {
    ($type:ty) => {
        getters!($type:
            "day" day, "dayOfWeek" day_of_week, "dayOfYear" day_of_year, "weekOfYear" week_of_year,
            "yearOfWeek" year_of_week, "daysInWeek" days_in_week,
        )
    };
}

macro_rules! time_getters {
    ($type:ty) => {
        getters!($type:
            "hour" hour, "minute" minute, "second" second, "millisecond" millisecond, "microsecond" microsecond,
            "nanosecond" nanosecond,
        )
    };
}

macro_rules! epoch_getters {
    ($type:ty) => {
        getters!($type: "epochMilliseconds" epoch_milliseconds, "epochNanoseconds" epoch_nanoseconds)
    };
}

macro_rules! calendar_id {
    ($type:ty) => {
        getter!("calendarId", |this: $type| this.calendar().identifier())
    };
}

macro_rules! with_calendar {
    ($type:ty) => {
        method!("withCalendar", 1, |this: $type, vm, args| {
            this.with_calendar(crate::arguments::calendar(vm, args.get(0))?)
        })
    };
}

macro_rules! equals {
    ($type:ty) => {
        method!("equals", 1, |this: $type, vm, args| this == crate::types::convert::<$type>(vm, args.get(0))?)
    };
}

macro_rules! round {
    ($type:ty) => {
        method!("round", 1, |this: $type, vm, args| {
            this.round(crate::options::Options::or_shorthand(vm, args.get(0), "smallestUnit")?.rounding(vm)?)
        })
    };
}

/// `add` and `subtract`. With `overflow`, they take that option.
macro_rules! additions {
    ($type:ty $(, $overflow:ident)?) => {
        members!($type, [
            additions!(@one "add" add $type $(, $overflow)?),
            additions!(@one "subtract" subtract $type $(, $overflow)?),
        ])
    };
    (@one $name:literal $method:ident $type:ty $(, $overflow:ident)?) => {
        method!($name, 1, |this: $type, vm, args| {
            let duration = crate::types::convert(vm, args.get(0))?;
            this.$method(&duration $(, crate::options::$overflow(vm, args.get(1))?.into())?)
        })
    };
}

/// `until` and `since`.
macro_rules! differences {
    ($type:ty) => {
        members!($type, [differences!(@one "until" until $type), differences!(@one "since" since $type)])
    };
    (@one $name:literal $method:ident $type:ty) => {
        method!($name, 1, |this: $type, vm, args| {
            let other = crate::types::convert(vm, args.get(0))?;
            this.$method(&other, crate::options::Options::new(vm, args.get(1))?.difference(vm)?)
        })
    };
}

/// `toString`, for a type that has a calendar and no time.
macro_rules! date_to_string {
    ($type:ty) => {
        method!("toString", 0, |this: $type, vm, args| {
            this.to_ixdtf_string(crate::options::Options::new(vm, args.get(0))?.calendar_name(vm)?)
        })
    };
}
