exports.fee = (amount) => (amount * 3) / 100;
