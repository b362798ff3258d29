// es5: ../closures/array-methods.js
// expect: 419954292.65625
