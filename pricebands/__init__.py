"""pricebands"""
