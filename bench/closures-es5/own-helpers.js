// es5: ../closures/own-helpers.js
// expect: 583241314.6467497
