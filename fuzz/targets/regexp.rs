//! The lines are flags, a pattern and a subject. Searching ahead finds what trying each place in turn finds.
#![no_main]

const PROPERTY: &str = "(text) => {
    const [flags, source = '', subject = ''] = text.split('\\n'), kept = [...'ims'].filter((flag) => flags.includes(flag)).join('');
    try {
        new RegExp(source, flags).exec(subject);
        const found = new RegExp(source, kept).exec(subject), sticky = new RegExp(source, kept + 'y');
        let stepped = null;
        for (let at = 0; at <= subject.length && !stepped; at++) { sticky.lastIndex = at; stepped = sticky.exec(subject); }
        if (JSON.stringify([found, found?.index]) !== JSON.stringify([stepped, stepped?.index])) throw new Error('the two differ');
    } catch (e) { if (!(e instanceof SyntaxError || e instanceof RangeError)) throw e; }
}";

libfuzzer_sys::fuzz_target!(|text: &str| fanjet_fuzz::check(PROPERTY, text));
