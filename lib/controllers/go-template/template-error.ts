/** A fault in a set's templates or generators. Its message quotes no value. */
export class TemplateError extends Error {}
