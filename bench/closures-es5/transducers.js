// es5: ../closures/transducers.js
// expect: 895328718
