// es5: ../closures/lazy-iterators.js
// expect: 4635406170
