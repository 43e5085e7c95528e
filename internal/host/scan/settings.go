package scan

func (s scanner) settings(*Listing) {}
