/** A change cannot be made as a patch. Its message is for the user. */
export class Unpatchable extends Error {}
