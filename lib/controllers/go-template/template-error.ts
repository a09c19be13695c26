/** A fault in an ApplicationSet's templates or generators. Its message quotes no value. */
export class TemplateError extends Error {}
