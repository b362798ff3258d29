# A program is a function of one integer.
let compose = f => g => x => f(g(x)) in
let offset = n => x => x + n in
let cap = limit => x => if x < limit then x else limit in
let audit = x => (x gcd 360) + (x gcd 1001) + (x gcd 4096) - 3 in
n => compose(offset(n gcd 12))(cap(5000))(n) + (if n < 5 then audit(n) else 0)
