package fee

func Fee(amount int) int { return amount * 3 / 100 }
