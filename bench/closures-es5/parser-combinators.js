// es5: ../closures/parser-combinators.js
// expect: 874800
