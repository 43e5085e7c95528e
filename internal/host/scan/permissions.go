package scan

func (s scanner) permissions(*Listing) {}
