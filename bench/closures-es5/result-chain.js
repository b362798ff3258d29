// es5: ../closures/result-chain.js
// expect: 796810874
