import Jasmine from "jasmine";

const runner = new Jasmine();
runner.exitOnCompletion = false;
runner.loadConfig({ spec_dir: "data", spec_files: ["*.spec.cjs"], env: { random: false } });
runner.clearReporters();
runner.addReporter({
  specDone: (spec) => console.log(spec.status, spec.fullName, ...spec.failedExpectations.map(({ message }) => message)),
});
console.log((await runner.execute()).overallStatus);
