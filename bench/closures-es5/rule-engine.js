// es5: ../closures/rule-engine.js
// expect: 12810772950
