// What console, the text codecs and structuredClone give. The expected output is Node's.
console.log("a %s %d %i %f %o %% %j", 'x', '4.5', 4.5, '1.5', {a:1}, {b:[1]}, 'rest', 5);
console.log([1,2,3], {a:1,'b-c':"x'y",[Symbol('s')]:null, get g(){return 1}}, [], {}, -0, 5n, Symbol('q'), [-0,'s']);
console.log({a:{b:{c:{d:1}}}, arr:[[[[1]]]], m:{n:{o:new Map([[1,2]]), p:[], q(){}}}});
console.log(Array.from({length:120},(_, i)=>i*7));
console.log(Array.from({length:26},(_, i)=>'abcdefghijk'.slice(0,i%9)));
console.log([1,,,4,,], new Array(5), Object.assign([1],{k:2}));
class A{constructor(){this.x=1}} class B extends A{static y=2}
console.log(A,B,new B,function f(){},()=>{},async function g(){},function*h(){},Object.create(null),Object.assign(Object.create(null),{a:1}));
console.log(new Map([['a',{b:1}],[{},2]]),new Set([1,'a']),new Map,new WeakSet,new WeakRef({a:1}));
console.log(new Uint8Array(3),new Float64Array(0),new ArrayBuffer(4),new DataView(new ArrayBuffer(2)));
console.log(new Date(0),new Date(NaN),/a\/b/gi,new Number(3),new String('ab'),Object(1n));
const c={name:'c'};c.self=c;c.list=[c];console.log(c);
const p=Promise.reject(1);p.catch(()=>{});console.log(Promise.resolve({a:1}),p,new Promise(()=>{}));
console.log((function(){return arguments})(1,2),(function*(){})(),Math,JSON,new Proxy({a:1},{}));
console.log({long:'x'.repeat(50),longer:'y'.repeat(50),text:'line one is long enough\n'.repeat(5)});
console.log([{id:1,name:'aaaaaaaaaaaaaaaaaaaa'},{id:2,name:'bbbbbbbbbbbbbbbbbbbbb'},{id:3,name:'c'}]);
const e=new RangeError('bad',{cause:1});e.stack='RangeError: bad';e.code=7;console.log(e,{e});
console.group('G');console.log({a:1},'x\ny');console.groupEnd();console.count();console.count();
console.table([{a:1,b:'x'},{a:22,c:[1]},5]);
console.log(new TextEncoder().encode('é😀'),new TextDecoder().decode(new Uint8Array([0xEF,0xBB,0xBF,0x61,0xFF])),btoa('hé'),atob(' aOk= '));
const d=new TextDecoder;console.log(d.decode(new Uint8Array([0xC3]),{stream:true})+d.decode(new Uint8Array([0xA9])),new TextEncoder().encodeInto('aé€',new Uint8Array(4)));
const o={m:new Map([[1,new Set([2])]]),d:new Date(5),r:/x/y,t:new Int16Array([1,2]).subarray(1),h:[1,,2]};o.o=o;const k=structuredClone(o);console.log(k,k.o===k,k.m!==o.m);
const buffer=new ArrayBuffer(2);console.log(structuredClone(buffer,{transfer:[buffer]}).byteLength,buffer.detached);
for(const f of [()=>structuredClone(()=>{}),()=>atob('a'),()=>btoa('€'),()=>new TextDecoder('utf-8',{fatal:true}).decode(new Uint8Array([255]))])try{f()}catch(e){console.log(e.name)}
