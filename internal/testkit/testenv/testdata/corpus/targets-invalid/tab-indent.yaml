model:
	default: small
