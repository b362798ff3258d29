//! An interruptible ECMAScript regular expression matcher.
