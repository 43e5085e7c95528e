package cost

// Tokens estimates how many tokens a model makes of text.
func Tokens(text string) int { return (len(text) + 3) / 4 }
