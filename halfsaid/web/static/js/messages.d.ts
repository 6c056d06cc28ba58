// The type of messages.js, which is no file: the server makes it from the presenter's catalogue.

/** Messages by name, with lists and further tables of them. */
declare const messages: Record<string, unknown>;
export default messages;
