export const fee = (amount) => (amount * 3) / 100;
