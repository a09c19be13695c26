export { sentence } from "../wording/phrases";
