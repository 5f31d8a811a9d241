def fee(amount):
    return amount * 3 // 100
