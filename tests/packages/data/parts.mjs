export const used = (n) => n * 7;
export const unused = () => "dropped";
