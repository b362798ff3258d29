/** @jsxRuntime automatic */
/** @jsxImportSource @lib */
export default <p key="k" {...{ a: 1 }}>x{2}</p>;
