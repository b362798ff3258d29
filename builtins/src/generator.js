// A generator's body takes the value and the mode. It checks the state itself, and makes the result.

// 27.5.1.2 %GeneratorPrototype%.next
export function next(value) {
  return $call($generatorBody(this), this, value, 0);
}

// 27.5.1.3 %GeneratorPrototype%.return, and 27.5.1.4 %GeneratorPrototype%.throw
export function interrupt(value) {
  return $call($generatorBody(this), this, value, $throws ? 1 : 2);
}
