const { STATUS_CODES } = require('node:http');

/** An error whose status and message are meant for the caller. */
class HttpError extends Error {
  constructor(status, message, headers = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

function errorBody({ status, message }) {
  return { timestamp: new Date().toISOString(), status, error: STATUS_CODES[status], message };
}

function errorReply(error) {
  if (!(error instanceof HttpError)) {
    console.error(error);
    return errorReply(new HttpError(500, 'Something went wrong.'));
  }
  const { status, headers } = error;
  return { status, headers, body: status === 429 ? undefined : errorBody(error) };
}

module.exports = { HttpError, errorBody, errorReply };
