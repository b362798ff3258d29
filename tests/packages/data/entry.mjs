import { used } from "./parts.mjs";
export const answer = used(6);
export const later = () => import("./later.mjs");
